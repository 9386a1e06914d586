package copilot_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/copilot"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/reader"
)

func TestTurns(t *testing.T) {
	a, ls, listed := user("A", ""), request("bash", `{"command":"ls"}`), complete("bash", "a", "")
	asked := event("permission.requested", `"requestId":"r","permissionRequest":{"toolCallId":"bash"}`)
	built := event("system.notification", `"content":"<system_notification>Done</system_notification>","kind":{"type":"shell_completed","description":"Build"}`)
	for name, c := range map[string]struct{ events, want []string }{
		"a model call is not a turn": {
			[]string{a, ls, event("tool.execution_start", `"toolCallId":"bash","toolName":"bash"`), listed, callEnd, say("1"), callEnd},
			[]string{"prompt: A | [1 calls] | 1 | answered"},
		},
		"steering, a skill and a queued prompt": {
			[]string{a, ls, listed, callEnd, user("Rules", `,"source":"skill-pdf"`), user("B", `,"delivery":"steering"`),
				say("1"), callEnd, user("C", `,"delivery":"queued"`), say("2")},
			[]string{"prompt: A | [1 calls] | user: B | 1 | answered", "prompt: C | 2 | answered"},
		},
		"autopilot": {
			[]string{
				a, say("1"), callEnd, user("", `,"isAutopilotContinuation":true`), request("task_complete", `{"summary":"All done"}`),
				complete("task_complete", "All done", ""), event("session.task_complete", `"summary":"All done"`), callEnd,
			},
			[]string{"prompt: A | 1 | answered", "task: Continued automatically | [1 calls] | All done | answered"},
		},
		"a notification opens a turn only when idle": {
			[]string{a, ls, listed, built, say("1"), callEnd, event("system.notification", `"kind":{"type":"instruction_discovered"}`),
				built, say("2"), callEnd},
			[]string{"prompt: A | [1 calls] | 1 | answered", "task: Build | 2 | answered"},
		},
		"endings": {
			[]string{
				a, say("1"), callEnd, event("session.error", `"message":"Idle trouble"`), a, callEnd, event("session.error", `"message":"No quota"`),
				a, ls, event("abort", ""), a, say(""), callEnd, a, ls, listed, callEnd, event("session.resume", ""),
			},
			[]string{
				"prompt: A | 1 | answered", "prompt: A | failed: No quota", "prompt: A | [1 calls] | interrupted",
				"prompt: A | empty: The agent finished without producing any output", "prompt: A | [1 calls] | cut_off",
			},
		},
		"an open permission": {[]string{a, ls, asked}, []string{"prompt: A | [1 calls] | waiting"}},
		"a refused permission": {
			[]string{a, ls, asked, event("permission.completed", `"requestId":"r","result":{"kind":"denied-by-rules"}`), say("1")},
			[]string{"prompt: A | [1 calls, 1 failed] | 1 | answered"},
		},
		"the user's own command": {
			[]string{event("tool.user_requested", `"toolCallId":"bash","arguments":{"command":"ls"}`), listed},
			[]string{"shell: ls | output: a | local"},
		},
		"attachments": {
			[]string{user("See @a.go", `,"attachments":[{"displayName":"a.go"},{"displayName":"b.go"}]`), say("1")},
			[]string{"prompt: See @a.go\n\n[b.go] | 1 | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, read(t, c.events...), c.want...) })
	}
}

func TestALogWrittenTwiceShowsOnce(t *testing.T) {
	once := lines(user("A", ""), say("1"), callEnd)
	formattest.Want(t, formattest.Session(t, formattest.Write(t, "s1.jsonl", append(once, once...)...)), "prompt: A | 1 | answered")
}

func TestSubagent(t *testing.T) {
	const inside = `,"agentId":"digger"`
	s := read(t, user("A", ""), request("task", `{"description":"Dig deep","prompt":"Dig"}`), event("subagent.started", `"toolCallId":"task"`)+inside,
		user("Dig", `,"source":"agent-s1"`)+inside, say("Dug")+inside, event("subagent.completed", "")+inside, complete("task", "Dug", ""), say("1"))
	formattest.Want(t, s, "prompt: A | [1 calls] | 1 | answered")
	sub := s.Subagents[0]
	equal(t, formattest.Sketch(sub, true), []string{"prompt: Dig | Dug | answered"})
	equal(t, []any{sub.Title, sub.StartedBy(&formattest.Calls(s)[0])}, []any{"Dig deep", true})
}

func TestASubagentThatRecordsNoPromptGetsItsCalls(t *testing.T) {
	s := read(t, user("A", ""), request("task", `{"prompt":"Dig"}`), event("subagent.started", `"toolCallId":"task"`),
		event("subagent.failed", `"toolCallId":"task","error":"No such model"`))
	formattest.Want(t, s.Subagents[0], "prompt: Dig | failed: No such model")
}

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name, arguments, content, details, text string
		outcome                                 replay.Outcome
	}{
		{"bash", `{}`, "oops\n<shellId: 0 completed with exit code 2>", "", "oops", replay.Outcome{Failed: true, ExitCode: 2}},
		{"bash", `{}`, "\n<exited with exit code 0>", "", "", replay.Outcome{}},
		{"bash", `{}`, "</html>", "", "</html>", replay.Outcome{}},
		{"ask_user", `{"question":"Which?"}`, "User selected: Red", "", "", replay.Outcome{Answers: []replay.Answer{{Question: "Which?", Text: "Red"}}}},
		{
			"str_replace_editor", `{"command":"str_replace","path":"a"}`, "Edited", "\ndiff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-x\n+y\n\n",
			"Edited", replay.Outcome{Diffs: []replay.Diff{{Path: "a", Patch: "@@ -1 +1 @@\n-x\n+y\n"}}},
		},
	} {
		got := formattest.Calls(read(t, user("A", ""), request(c.name, c.arguments), complete(c.name, c.content, c.details)))[0]
		equal(t, []any{got.Text, got.Outcome}, []any{c.text, c.outcome})
	}
}

func TestUsage(t *testing.T) {
	shutdown := func(runs int) string {
		return event("session.shutdown", fmt.Sprintf(
			`"modelMetrics":{"m":{"usage":{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d,"cacheWriteTokens":%[3]d},"totalNanoAiu":%de9}}`,
			100*runs, 5*runs, 10*runs, 25*runs))
	}
	compacted := event("session.compaction_complete", `"compactionTokensUsed":{"model":"m","inputTokens":7,"copilotUsage":{"totalNanoAiu":50e9}}`)
	want := replay.Usages{
		{Class: replay.Class{Model: "m", Reported: true}, USD: 1, Tokens: replay.Tokens{Input: 167, Output: 10, CacheRead: 20, CacheWrite: 20}},
	}
	for name, second := range map[string]string{"totals carried over": shutdown(2), "totals started again": shutdown(1)} {
		t.Run(name, func(t *testing.T) {
			equal(t, read(t, user("A", ""), say("1"), compacted, shutdown(1), event("session.resume", ""),
				user("B", ""), say("2"), second).Usage, want)
		})
	}
	equal(t, read(t, user("A", ""), say("1")).Usage, nil)
}

func TestTitle(t *testing.T) {
	for yaml, want := range map[string]string{
		"name: Fix carts\nsummary: Old": "Fix carts", `summary: "Fix: \"carts\""`: `Fix: "carts"`, "name: 'Bob''s'": "Bob's",
		"summary: |-\n  Fix\n\n  carts\nid: 1": "Fix carts", "summary_count: 0": "A",
	} {
		dir := t.TempDir()
		formattest.WriteIn(t, dir, "workspace.yaml", yaml)
		equal(t, formattest.Sessions(t, formattest.WriteIn(t, dir, "events.jsonl", lines(user("A", ""))...))[0].Title, want)
	}
}

func TestSession(t *testing.T) {
	s := read(t, event("system.message", ""), event("novel", ""), user("A", ""))
	equal(t, []any{s.Dir, s.Branch, s.Unknown, s.Turns[0].ID}, []any{"/src/shop", "main", 1, "e3"})
	equal(t, formats.Resume(s.Head), []string{"copilot", "--resume", "s1"})
}

func TestFiles(t *testing.T) {
	for moved, home := range map[string]string{"": "home/.copilot", "moved": "moved"} {
		env := reader.Env{Home: "home", Getenv: func(name string) string { return map[string]string{"COPILOT_HOME": moved}[name] }}
		equal(t, copilot.Format.Roots(env), []string{filepath.Join(home, "session-state")})
	}
	for name, want := range map[string]bool{"s1.jsonl": true, "s1/events.jsonl": true,
		"s1/vscode.metadata.json": false, "s1/files/a.json": false} {
		if formats.Candidate(filepath.Join("session-state", name)) != want {
			t.Errorf("Candidate(%s) should be %v", name, want)
		}
	}
}
