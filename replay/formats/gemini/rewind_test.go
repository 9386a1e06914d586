package gemini_test

import (
	"fmt"
	"testing"
	"time"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func rewindTo(n int) string { return fmt.Sprintf(`{"$rewindTo":"m%d"}`, n) }
func touched(n int) string {
	return fmt.Sprintf(`{"$set":{"lastUpdated":"2026-05-01T10:00:%02dZ"}}`, n)
}

func TestOnlyTheUserRewinds(t *testing.T) {
	const first, refused, cancelled = "prompt: A | Yes. | answered", "[API Error: No.]", "Request cancelled."
	const failed = "prompt: B | failed: API Error: No."
	for name, c := range map[string]struct{ records, want []string }{
		"a request fails":    {[]string{rewindTo(10), status(11, "error", refused)}, []string{failed}},
		"it fails headless":  {[]string{rewindTo(10)}, []string{"prompt: B | failed: The request failed."}},
		"a patch removes it": {[]string{`{"$patch":{"removeIds":["m10"]}}`}, []string{"prompt: B | failed: The request failed."}},
		"two fail in a row": {
			[]string{status(11, "error", refused), user(20, "B"), rewindTo(11), status(21, "error", refused)},
			[]string{failed, failed},
		},
		"a nudge is taken back": {
			[]string{user(11, "[System: You successfully executed a tool but returned an empty response.]"),
				rewindTo(11), status(12, "error", "Empty.")},
			[]string{"prompt: B | [] | failed: Empty."},
		},
		"a cancelled request is taken back": {
			[]string{status(11, "info", cancelled), rewindTo(10), touched(11)}, []string{"prompt: B | interrupted"},
		},
		"the user cancels and rewinds": {
			[]string{status(11, "info", cancelled), rewindTo(10), touched(15)}, []string{"prompt: B | interrupted (rewound)"},
		},
		"the user rewinds a failure": {[]string{status(11, "error", refused), rewindTo(10), touched(15)}, []string{failed + " (rewound)"}},
		"filler is no answer": {
			[]string{status(11, "info", cancelled), copied(20, "[The previous response was interrupted before it completed.]")},
			[]string{"prompt: B | interrupted"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			session := read(t, append([]string{user(1, "A"), reply(2, "Yes."), user(10, "B")}, c.records...)...)
			formattest.Want(t, session, append([]string{first}, c.want...)...)
			equal(t, session.Unknown, 0)
		})
	}
}

func TestAFinishedAnswerIsNotWorking(t *testing.T) {
	state := func(records ...string) replay.State {
		session := read(t, append([]string{user(0, setup), user(10, "Go")}, records...)...)
		return session.State(time.UnixMilli(session.UpdatedAt))
	}
	equal(t, state(), replay.Running)
	equal(t, state(reply(11, "Looking.", call("glob", `{}`, "scheduled", "", ""))), replay.Running)
	equal(t, state(reply(11, "Done.")), replay.Answered)
}

func TestSpilledOutput(t *testing.T) {
	for name, want := range map[string]string{"session-1/a.txt": "1\n2\n3", "gone.txt": "1\n…", "../secret.txt": "1\n…"} {
		project := t.TempDir()
		formattest.WriteIn(t, project, "secret.txt", "secret")
		formattest.WriteIn(t, project, "tool-outputs/session-1/a.txt", "<untrusted_context>\nOutput: 1\n2\n3\nExit Code: 2\n</untrusted_context>")
		preview := "Output too large. Showing first 1 and last 1 characters. For full output see: /moved/tool-outputs/" + name +
			"\n<untrusted_context>\nOutput: 1\n…\nExit Code: 2\n</untrusted_context>"
		path := formattest.WriteIn(t, project, "chats/session-1.jsonl", header, user(1, "Go"), reply(2, "", call("run_shell_command", `{}`, "success", preview, "")))
		result := formattest.Calls(formattest.Sessions(t, path)[0])[0]
		equal(t, []any{result.Text, result.Outcome.ExitCode}, []any{want, 2})
	}
}
