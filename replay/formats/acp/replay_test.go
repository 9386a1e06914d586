package acp_test

import (
	"strings"
	"testing"

	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/sample"
)

func TestHistoryThatComesAfterTheLoadIsAnswered(t *testing.T) {
	const greeting = "prompt: Hi. | Hello. | answered"
	replayed := load(greeted(), func(*sample.Log) {})
	replayGreeting(replayed)
	replayed.Prompt("More.").Say("Yes.").Stop("end_turn")
	formattest.Want(t, formattest.Session(t, formattest.Write(t, "log.jsonl", replayed.Lines...)), greeting, "prompt: More. | Yes. | answered")

	other := load(greeted(), func(*sample.Log) {}).Chunks("user_message", "New.").Say("Yes.")
	formattest.Want(t, formattest.Session(t, formattest.Write(t, "log.jsonl", other.Lines...)), greeting, "prompt: New. | Yes. | answered")
}

func TestRequestsAreCutOutWithTheSessionThatTheyName(t *testing.T) {
	l := greeted()
	l.Session = "s2"
	l.Prompt("Other.")
	l.Send(object{"id": 90, "method": "fs/read_text_file", "params": object{"sessionId": "s1", "path": "/private"}})
	l.Say("Kept.").Respond(90, object{"content": "private"})
	l.Send(object{"id": 91, "method": "terminal/create", "params": object{"sessionId": "s2", "command": "keptcommand"}})
	source, err := formats.Open(formats.File{Path: "log.jsonl", Content: strings.NewReader(strings.Join(l.Lines, "\n"))})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	rest, err := source.Without(t.Context(), formats.Unwanted{Sessions: []string{"s1"}}, nil)
	if text := string(rest); err != nil || strings.Contains(text, "private") ||
		!strings.Contains(text, "Kept.") || !strings.Contains(text, "keptcommand") {
		t.Errorf("got %s, %v", rest, err)
	}
}
