package opencode_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/opencode"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

const (
	stop  = `"finish":"stop"`
	goOn  = `"finish":"tool-calls"`
	epoch = 1_770_000_000_000
)

func user(at int64, parts ...string) string {
	return fmt.Sprintf(`{"info":{"id":"m%d","sessionID":"ses_1","role":"user","time":{"created":%d}},"parts":[%s]}`, at, epoch+at, strings.Join(parts, ","))
}

// assistant is a message that takes five milliseconds.
func assistant(at int64, info string, parts ...string) string {
	return fmt.Sprintf(`{"info":{"id":"m%d","role":"assistant","modelID":"big","time":{"created":%d,"completed":%d},%s},"parts":[%s]}`,
		at, epoch+at, epoch+at+5, info, strings.Join(parts, ","))
}

func unfinished(parts ...string) string {
	return `{"info":{"id":"open","role":"assistant"},"parts":[` + strings.Join(parts, ",") + `]}`
}

func text(said string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, said) }
func synthetic(said string) string {
	return fmt.Sprintf(`{"type":"text","synthetic":true,"text":%q}`, said)
}

func tool(name, status, input, rest string) string {
	return fmt.Sprintf(`{"type":"tool","callID":"same","tool":%q,"state":{"status":%q,"input":%s%s}}`, name, status, input, rest)
}

var listing = tool("bash", "completed", `{"command":"ls"}`, `,"output":"a"`)

func export(t *testing.T, info string, messages ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "export.json", `{"info":{"id":"ses_1"`+info+`},"messages":[`+strings.Join(messages, ",")+`]}`))
}

func TestTurns(t *testing.T) {
	ask := user(0, text("Go"))
	for name, c := range map[string]struct{ messages, want []string }{
		"injected text is hidden": {
			[]string{user(0, synthetic("Called the Read tool"), text("See @a"), `{"type":"file","source":{}}`, `{"type":"file","filename":"b.pdf"}`,
				`{"type":"text","ignored":true,"text":"no"}`), assistant(10, stop, text("Seen."))},
			[]string{"prompt: See @a\n\n[b.pdf] | Seen. | answered"},
		},
		"an invalid call fails": {
			[]string{ask, assistant(10, goOn, tool("invalid", "completed", `{"tool":"bsh"}`, "")), assistant(20, stop, text("Oops."))},
			[]string{"prompt: Go | [1 calls, 1 failed] | Oops. | answered"},
		},
		"stop after a call goes on": {
			[]string{ask, assistant(10, stop, text("Looking."), listing), assistant(20, stop, text("Done."))},
			[]string{"prompt: Go | [1 calls, 1 messages] | Done. | answered"},
		},
		"endings": {
			[]string{ask, assistant(10, `"error":{"name":"MessageAbortedError"}`),
				user(20, text("B")), assistant(30, `"error":{"name":"APIError","data":{"message":"Overloaded"}}`),
				user(40, text("C")), assistant(50, `"finish":"length"`, text("Lo")),
				user(60, text("D")), assistant(70, stop, `{"type":"reasoning","text":"Hm"}`),
				user(80, text("E")), assistant(90, goOn, tool("bash", "error", `{}`, `,"error":"The user rejected permission to use this specific tool call."`))},
			[]string{"prompt: Go | interrupted", "prompt: B | failed: Overloaded", "prompt: C | Lo | failed: The reply reached the output limit.",
				"prompt: D | [] | empty: The agent finished without producing any output", "prompt: E | [1 calls, 1 failed] | interrupted"},
		},
		"a queued prompt joins a turn that goes on": {
			[]string{ask, assistant(10, goOn, listing), user(12, text("Also")), assistant(20, stop, text("Both.")),
				user(22, text("Next")), assistant(30, stop, text("Yes."))},
			[]string{"prompt: Go | [1 calls] | user: Also | Both. | answered", "prompt: Next | Yes. | answered"},
		},
		"a queued prompt waits for the message before it": {
			[]string{ask, unfinished(text("So far")), user(20, text("Also"))},
			[]string{"prompt: Go | So far | answered"},
		},
		"a crash cuts a turn off": {
			[]string{ask, unfinished(), user(20, text("Again")), assistant(30, stop, text("Yes."))},
			[]string{"prompt: Go | cut_off", "prompt: Again | Yes. | answered"},
		},
		"an open question waits": {
			[]string{ask, unfinished(tool("question", "running", `{"questions":[{"question":"Which?"}]}`, ""))},
			[]string{"prompt: Go | <question> | waiting"},
		},
		"compaction starts no turn": {
			[]string{ask, assistant(10, goOn, listing), user(20, `{"type":"compaction","auto":true,"overflow":true}`),
				assistant(30, `"summary":true,`+stop, text("So far")), user(40, text("Go")), user(41, synthetic("Continue")), assistant(50, stop, text("Done."))},
			[]string{"prompt: Go | [1 calls] | Done. | answered"},
		},
		"the user's own command is local": {
			[]string{user(0, synthetic("The following tool was executed by the user")), assistant(10, `"cost":0`, listing)},
			[]string{"shell: ls | output: a | local"},
		},
		"a background task wakes the agent": {
			[]string{user(0, synthetic("<task id=\"ses_2\" state=\"completed\">\n<summary>Tests ran</summary>\n"+
				"<task_result>\nok\n</task_result>\n</task>")),
				assistant(10, stop, text("Green."))},
			[]string{"task: Tests ran | Green. | answered"},
		},
		"odd shapes are skipped": {
			[]string{ask, `null`, `{"info":7,"parts":"x"}`, assistant(10, stop, `{"type":"hologram"}`, `3`, `{"type":"tool"}`, text("Fine."))},
			[]string{"prompt: Go | [1 calls] | Fine. | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, export(t, "", c.messages...), c.want...) })
	}
}

func TestRevertRewinds(t *testing.T) {
	messages := []string{user(0, text("A")), assistant(10, stop, text("a")), user(20, text("B")), assistant(30, stop, text("b"))}
	formattest.Want(t, export(t, `,"revert":{"messageID":"m20"}`, messages...), "prompt: A | a | answered", "prompt: B | b | answered (rewound)")
	formattest.Want(t, export(t, `,"revert":{"messageID":"m0"}`, messages...), "prompt: A | a | answered (rewound)", "prompt: B | b | answered (rewound)")
}

func TestServerListAndPlaceholderTitle(t *testing.T) {
	listed := formattest.Session(t, formattest.Write(t, "messages.json", "["+user(0, text("Go"))+"]"))
	untitled := export(t, `,"title":"New session - 2026-02-01T10:00:00.000Z"`, user(0, text("Go")))
	if listed.ID != "ses_1" || listed.Turns[0].ID != "m0" || untitled.Title != "Go" {
		t.Errorf("got session %q, turn %q and title %q", listed.ID, listed.Turns[0].ID, untitled.Title)
	}
}

func TestTools(t *testing.T) {
	const patch = `"Index: a\n===\n--- a\n+++ a\n@@ -1 +1 @@\n-x\n+y\n"`
	applied := []replay.Diff{{Path: "a", Patch: "@@ -1 +1 @@\n-x\n+y\n"}}
	for name, c := range map[string]struct {
		input, rest string
		want        replay.Content
	}{
		"bash": {`{"command":"false","description":"Fail"}`, `,"output":"no","metadata":{"exit":2}`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolRun, Target: "false", Purpose: "Fail"}, Text: "no",
			Outcome: replay.Outcome{Failed: true, ExitCode: 2}}},
		"read": {`{"filePath":"a","limit":5}`, `,"output":"<path>a</path>\n<type>file</type>\n<content>1: </content>\n</content>"`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolRead, Target: "a", Input: `{"limit":5}`}, Text: "1: </content>"}},
		"edit": {`{"filePath":"a","oldString":"x","newString":"y"}`, `,"metadata":{"diff":` + patch + `}`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolEdit, Target: "a", Diffs: applied}, Outcome: replay.Outcome{Diffs: applied}}},
		"apply_patch": {`{"patchText":"…"}`, `,"metadata":{"files":[{"filePath":"a","patch":` + patch + `}]}`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolEdit, Target: "a", Diffs: applied}, Outcome: replay.Outcome{Diffs: applied}}},
		"write": {`{"filePath":"a","content":"x"}`, "", replay.Content{
			Tool: replay.Tool{Kind: replay.ToolEdit, Target: "a", Diffs: []replay.Diff{{Path: "a", New: "x", Whole: true}}}}},
		"todowrite": {`{"todos":[{"content":"Test","status":"completed"}]}`, `,"output":"[]"`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolTodo, Todos: []replay.Todo{{Text: "Test", Status: "completed"}}}}},
		"question": {`{"questions":[{"question":"Which?"}]}`, `,"metadata":{"answers":[["A","B"]]}`, replay.Content{
			Tool:    replay.Tool{Kind: replay.ToolQuestion, Questions: []replay.Question{{Text: "Which?"}}},
			Outcome: replay.Outcome{Answers: []replay.Answer{{Question: "Which?", Text: "A, B"}}}}},
		"task": {`{"description":"Look","prompt":"Find it"}`, `,"output":"task_id: ses_2\n\n<task_result>\nFound\n</task_result>","metadata":{"sessionId":"ses_2"}`, replay.Content{
			Tool: replay.Tool{Kind: replay.ToolSubagent, Target: "Look", Body: "Find it"},
			Text: "Found", Outcome: replay.Outcome{Subagent: "ses_2"}}},
	} {
		got := formattest.Calls(export(t, "", user(0, text("Go")), assistant(10, goOn, tool(name, "completed", c.input, c.rest))))[0]
		c.want.ID, c.want.Tool.Name = got.ID, name
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestTokensCountOnce(t *testing.T) {
	const (
		apart    = `"cost":1,"tokens":{"total":135,"input":100,"output":20,"reasoning":5,"cache":{"read":7,"write":3}}`
		included = `"cost":2,"tokens":{"total":120,"input":100,"output":20,"reasoning":5}`
	)
	step := func(usage string) string { return `{"type":"step-finish",` + usage + `}` }
	session := export(t, "", user(0, text("Go")), assistant(10, apart, step(apart)), assistant(20, included, step(included), step(included)))
	want := replay.Usage{Model: "big", USD: 5, Tokens: replay.Tokens{Input: 300, Output: 65, CacheRead: 7, CacheWrite: 3}}
	if got := formattest.Spent(session); len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", session.Usage, want)
	}
}

func TestRoots(t *testing.T) {
	home, data := t.TempDir(), t.TempDir()
	channel := formattest.WriteIn(t, data, "opencode/opencode-dev.db")
	for _, c := range []struct {
		variables map[string]string
		want      []string
	}{
		{nil, []string{filepath.Join(home, ".local", "share", "opencode", "opencode.db")}},
		{map[string]string{"XDG_DATA_HOME": data, "OPENCODE_DB": "work.db"},
			[]string{channel, filepath.Join(data, "opencode", "opencode.db"), filepath.Join(data, "opencode", "work.db")}},
	} {
		got := opencode.Format.Roots(reader.Env{Home: home, Disk: disk.FS{}, Getenv: func(name string) string { return c.variables[name] }})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Error(diff)
		}
	}
}
