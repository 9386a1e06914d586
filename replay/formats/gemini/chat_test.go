package gemini_test

import (
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func TestTurns(t *testing.T) {
	const resumed = `{"$set":{"sessionId":"abcd1234-0"}}`
	ls := call("list_directory", `{"dir_path":"."}`, "success", "a", "")
	response := `{"functionResponse":{"id":"list_directory","response":{"output":"a"}}}`
	for name, c := range map[string]struct{ records, want []string }{
		"prompts in $set.messages and bare ones are both read": {
			[]string{history(user(0, setup), user(1, "A"), copied(2, "1")), user(3, "B"), reply(4, "2"),
				history(user(0, setup), user(3, "B"), copied(4, "2"), user(5, "C")), reply(6, "3")},
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | answered", "prompt: C | 3 | answered"},
		},
		"a rewritten message and its results show once": {
			[]string{user(1, "A"), reply(2, "Looking"), reply(2, "Looking", ls),
				record(3, "user", `"content":[`+response+`]`), reply(4, "Draft"), reply(4, "Done")},
			[]string{"prompt: A | [1 calls, 1 messages] | Done | answered"},
		},
		"compression copies nothing, and a rewind may name a copy": {
			[]string{
				user(1, "A"), reply(2, "1"), user(3, "B"), reply(4, "2"), resumed,
				history(user(5, setup), user(6, summary), copied(7, "Got it."), user(8, "B"), copied(9, "2")),
				`{"$rewindTo":"m8"}`, user(20, "B"), reply(21, "3"),
			},
			[]string{"prompt: A | 1 | answered", "prompt: B | 2 | compacted | answered (rewound)", "prompt: B | 3 | answered"},
		},
		"history written out again line by line": {
			[]string{user(1, "A"), reply(2, "1"), user(10, setup), user(11, "A"), copied(12, "1"),
				history(user(11, "A")), user(13, "A"), reply(14, "2")},
			[]string{"prompt: A | 1 | answered", "prompt: A | 2 | answered"},
		},
		"injected context": {
			[]string{
				user(1, "Here is the user's editor context as a JSON object."), user(2, "<hook_context>x</hook_context>"),
				user(3, "See @a.go", "\n--- Content from referenced files ---", "package a"), reply(4, "1"),
				user(5, "B", "<hook_context>x</hook_context>"), reply(6, ""), user(7, "Please continue."), reply(8, "2"),
				record(9, "user", parts("Review the change")+`,"displayContent":[{"text":"/review"}]`),
				reply(10, "3"), user(60, "Please continue."), reply(61, "4"),
			},
			[]string{"prompt: See @a.go | 1 | answered", "prompt: B | [] | 2 | answered",
				"command: /review | 3 | answered", "prompt: Please continue. | 4 | answered"},
		},
		"steering and background news": {
			[]string{
				user(1, "A"), reply(2, "", ls), record(3, "user", `"content":[{"text":"User steering update:\n<user_input>\nFaster\n</user_input>"},`+response+`]`),
				reply(4, "1"), user(5, "Background execution update:\n<background_output>\nBuilt\n</background_output>"), reply(6, "2"),
			},
			[]string{"prompt: A | [1 calls] | user: Faster | 1 | answered", "task: Built | 2 | answered"},
		},
		"local commands": {
			[]string{
				user(1, "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na\n```"),
				user(2, "/model"), status(3, "info", "Model set"),
			},
			[]string{"shell: ls | output: a | local", "command: /model | output: Model set | local"},
		},
		"a cancellation recorded before its prompt": {
			[]string{user(1, "A"), reply(2, "1"), `{"id":"i","timestamp":"2026-05-01T10:00:29.995Z","type":"info","content":"Request cancelled."}`, user(30, "B")},
			[]string{"prompt: A | 1 | answered", "prompt: B | interrupted"},
		},
		"a cancellation recorded before its calls": {
			[]string{user(1, "A"), reply(2, "Running"), status(30, "info", "Request cancelled."), reply(2, "Running", call("glob", `{}`, "cancelled", "", ""))},
			[]string{"prompt: A | [1 calls, 1 messages, 1 failed] | interrupted"},
		},
		"only the turn's own errors fail it": {
			[]string{
				user(1, "A"), reply(2, "1"), status(3, "error", "MCP server gone"),
				user(4, "B"), status(5, "error", `[API Error: {"error":{"message":"No quota"}}]`), status(6, "info", "This request failed."),
			},
			[]string{"prompt: A | 1 | answered", "prompt: B | failed: API Error: No quota"},
		},
		"a resume cuts off unfinished work": {
			[]string{user(1, "A"), reply(2, "", ls), resumed, user(30, "B"), reply(31, "1")},
			[]string{"prompt: A | [1 calls] | cut_off", "prompt: B | 1 | answered"},
		},
		"a finishing call is the closing message": {
			[]string{user(1, "A"), reply(2, "", call("complete_task", `{"result":"Found it"}`, "success", "Submitted", ""))},
			[]string{"prompt: A | [1 calls] | Found it | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, read(t, c.records...), c.want...) })
	}
}

func TestSession(t *testing.T) {
	s := read(t, history(user(0, setup)), user(1, "A"), reply(2, "1"), reply(2, "1"), history(reply(2, "1")), `{"$set":{"summary":"Carts"}}`, `{"novel":1}`)
	equal(t, []any{s.ID, s.Title, s.Dir, s.Unknown, s.Turns[0].ID}, []any{"abcd1234-0", "Carts", "/src/shop", 1, "m1"})
	equal(t, formattest.Spent(s), []replay.Usage{{Model: "m", Tokens: replay.Tokens{Input: 7, CacheRead: 4, Output: 5}}})
}

func TestASnapshotIsNoTitle(t *testing.T) {
	equal(t, read(t, user(1, "A"), reply(2, "1"), `{"$set":{"summary":"<state_snapshot>So far</state_snapshot>"}}`).Title, "A")
}

func TestResults(t *testing.T) {
	shell := func(output string) string {
		return call("run_shell_command", `{"command":"make"}`, "success", output, "")
	}
	for _, c := range []struct {
		call, text string
		outcome    replay.Outcome
	}{
		{shell("<untrusted_context>\nOutput: oops\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>"), "oops", replay.Outcome{Failed: true, ExitCode: 2}},
		{shell("Command: make\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)"), "", replay.Outcome{}},
		{shell("Command moved to background"), "Command moved to background", replay.Outcome{Background: true}},
		{call("glob", `{}`, "cancelled", "User denied execution.", ""), "User denied execution.", replay.Outcome{Failed: true, Denied: true}},
		{
			call("replace", `{"file_path":"a"}`, "success", "Changed", `,"resultDisplay":{"fileDiff":"Index: a\n--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n"}`),
			"Changed", replay.Outcome{Diffs: []replay.Diff{{Path: "a", Patch: "@@ -1 +1 @@\n-x\n+y\n"}}},
		},
		{
			call("ask_user", `{"questions":[{"question":"Which?"}]}`, "success", `{"answers":{"0":"Red"}}`, ""),
			"", replay.Outcome{Answers: []replay.Answer{{Question: "Which?", Text: "Red"}}},
		},
		{call("exit_plan_mode", `{}`, "success", "Plan rejected. User feedback: No\nRevise it.", ""), "Plan rejected. User feedback: No", replay.Outcome{Denied: true}},
	} {
		got := formattest.Calls(read(t, user(1, "A"), reply(2, "", c.call)))[0]
		equal(t, []any{got.Text, got.Outcome}, []any{c.text, c.outcome})
	}
}
