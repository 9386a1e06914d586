package claudecode_test

import (
	"testing"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

func TestWhatTheHarnessWrapsAndWhatOnlyLooksLikeIt(t *testing.T) {
	const team = "Another Claude session sent a message:\n" +
		"<teammate-message teammate_id=\"ana\" summary=\"All good\">\nGreen.\n</teammate-message>\n\n" +
		`<teammate-message teammate_id="ana">{"type":"idle_notification","from":"ana"}</teammate-message>` + "\n\nThis came from another session."
	check(t, map[string]scenario{
		"teammates' messages after a sentence": {started().User(team).Answer("Noted."),
			turns(startedTurn, "task: All good | task: ana is idle | Noted. | answered")},
		"pasted text loses its tags": {chat().User("See <pasted_content id=\"7f\">\nthis\n</pasted_content id=\"7f\"> now").Answer("Seen."),
			turns("prompt: See this now | Seen. | answered")},
		"a pasted error is a prompt": {chat().User("Unknown command: pnpm").Answer("Install it."),
			turns("prompt: Unknown command: pnpm | Install it. | answered")},
	})
}

func TestOutputThatLooksLikeAReportStaysAsWritten(t *testing.T) {
	for _, output := range []string{"<status>200</status>\n<body>\na\n</body>",
		"<error>disk full</error>", "<tool_use_error>x</tool_use_error>"} {
		if got := formattest.Calls(read(t, chat().User("Go.").Bash("cat log", output)))[0].Text; got != output {
			t.Errorf("got %q, want %q", got, output)
		}
	}
}

func TestAResultAboveItsCallJoinsIt(t *testing.T) {
	c := chat().User("Go.").Bash("ls", "a.go").Answer("Done.")
	c.Lines[1], c.Lines[2] = c.Lines[2], c.Lines[1]
	transcripts, err := disk.Load(t.Context(), formattest.Write(t, "s.jsonl", c.Lines...))
	if err != nil {
		t.Fatal(err)
	}
	shared, err := formattest.Select(transcripts[0], excerpt.Everything)
	if err != nil {
		t.Fatal(err)
	}
	for _, session := range []*replay.Played{transcripts[0].Play(), shared.Play()} {
		formattest.Want(t, session, "prompt: Go. | [1 calls] | Done. | answered")
		if call := formattest.Calls(session)[0]; call.Tool.Target != "ls" || call.Text != "a.go" {
			t.Errorf("got the call %+v", call)
		}
	}
	for _, e := range shared.Events {
		if e.Kind == replay.Result && e.Tool != nil {
			t.Error("the excerpt has the result before the call")
		}
	}
}

func TestAnExitEndsTheSessionUntilItIsResumed(t *testing.T) {
	c := chat().User("Go.").Bash("ls", "a.go")
	for _, step := range []struct {
		write func()
		want  replay.State
	}{
		{func() { c.Raw(object{"type": "api-request-blob", "message": object{"role": "user", "content": "x"}}) }, replay.Running},
		{func() { c.Raw(object{"type": "cost-state", "sessionId": "s"}) }, replay.NoClosing},
		{func() { c.User("Again.").Call("AskUserQuestion", object{}) }, replay.Waiting},
		{func() { c.Raw(object{"type": "cost-state", "sessionId": "s"}) }, replay.CutOff},
	} {
		step.write()
		if session := read(t, c); session.State(c.At) != step.want || session.Unknown > 0 {
			t.Errorf("after %d lines it is %s with %d unknown, want %s", len(c.Lines), session.State(c.At), session.Unknown, step.want)
		}
	}
}
