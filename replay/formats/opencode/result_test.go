package opencode_test

import (
	"testing"

	"turnfold/replay/formats/formattest"
)

func TestWhyACommandStoppedIsPlainText(t *testing.T) {
	session := formattest.Session(t, formattest.Write(t, "s.json", `{"info":{"id":"ses_1"},"messages":[
		{"info":{"id":"1","role":"user"},"parts":[{"type":"text","text":"Wait"}]},
		{"info":{"id":"2","role":"assistant"},"parts":[{"type":"tool","tool":"bash","state":{"status":"completed",
			"input":{"command":"sleep 9"},"output":"zz\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>"}}]}]}`))
	if got, want := formattest.Calls(session)[0].Text, "zz\n\nUser aborted the command"; got != want {
		t.Errorf("the output is %q, want %q", got, want)
	}
}
