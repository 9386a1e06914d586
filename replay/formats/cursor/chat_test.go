package cursor_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/cursor"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/reader"
)

func text(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"message":{"content":[{"type":"text","text":%q}]}}`, role, text)
}

func user(query string) string { return text("user", "<user_query>\n"+query+"\n</user_query>") }
func ended(status string) string {
	return `{"type":"turn_ended","status":"` + status + `","error":"No quota"}`
}

func call(name, input string) string {
	return `{"role":"assistant","message":{"content":[{"type":"text","text":"[REDACTED]"},{"type":"tool_use","name":"` + name + `","input":` + input + `}]}}`
}

func read(t *testing.T, name string, lines ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, name, lines...))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTurns(t *testing.T) {
	s := read(t, "c.jsonl",
		text("user", "<user_info>Linux</user_info>\n<rules>Be brief</rules>"),
		text("user", "<attached_files>a</attached_files>\n<user_query>\nWhy </user_query>?\n</user_query>\n<context>x</context>"),
		call("Read", `{"path":"a"}`), text("assistant", "The key is [REDACTED]\n\n[REDACTED]"), ended("success"),
		user("B"), call("Shell", `{"command":"ls"}`), ended("success"), user("C"), ended("error"), user("D"), ended("aborted"),
		text("user", "<system_notification>\n<task>\nstatus: success\ntitle: Build\n</task>\n</system_notification>\n<user_query>Briefly inform the user about the task result.</user_query>"),
		text("assistant", "Built"),
	)
	formattest.Want(t, s,
		"prompt: Why </user_query>? | [1 calls] | The key is [REDACTED] | answered", "prompt: B | [1 calls] | no_closing",
		"prompt: C | failed: No quota", "prompt: D | interrupted", "task: Build | Built | answered")
}

func TestPromptsHaveTimesAndTheFileKeepsItLive(t *testing.T) {
	s := read(t, "c.jsonl", text("user", "<timestamp>Monday, Aug 24, 2020, 3:01 PM (UTC-3:30)</timestamp>\n<user_query>A</user_query>"))
	equal(t, time.UnixMilli(s.StartedAt).UTC().Format(time.DateTime), "2020-08-24 18:31:00")
	equal(t, s.State(time.Now()), replay.Running)
}

func TestTodosMerge(t *testing.T) {
	calls := formattest.Calls(read(t, "c.jsonl", user("A"),
		call("TodoWrite", `{"todos":[{"id":"1","content":"Dig"},{"id":"2","content":"Fill"}]}`),
		call("TodoWrite", `{"merge":true,"todos":[{"id":"1","status":"completed"}]}`)))
	equal(t, calls[1].Tool.Todos, []replay.Todo{{Text: "Dig", Status: "completed"}, {Text: "Fill"}})
}

func TestProjectAndSubagent(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "c-src-web-shop", "agent-transcripts", "c1")
	formattest.WriteIn(t, dir, "subagents/sub.jsonl", user("Dig"), text("assistant", "Dug"))
	s := formattest.Sessions(t, formattest.WriteIn(t, dir, "c1.jsonl", user("A"), call("Read", `{"path":"/etc/hosts"}`),
		call("Write", `{"path":"C:\\src\\web.shop\\lib\\a.go","contents":"x"}`), call("Task", `{"prompt":"Dig"}`)))[0]
	if len(s.Subagents) != 1 || !s.Subagents[0].StartedBy(&formattest.Calls(s)[2]) {
		t.Fatalf("the call started none of %d subagents", len(s.Subagents))
	}
	equal(t, []any{s.Dir, s.Edited}, []any{`C:\src\web.shop`, true})
	equal(t, formats.Resume(s.Head), []string{"cursor-agent", "--resume", "c1"})
}

func TestEndMarkersAloneAreNoSession(t *testing.T) {
	equal(t, len(formattest.Sessions(t, formattest.Write(t, "c.jsonl", ended("error")))), 0)
}

func TestFiles(t *testing.T) {
	for moved, home := range map[string]string{"": "home/.cursor", "moved": "moved"} {
		env := reader.Env{Home: "home", Getenv: func(name string) string { return map[string]string{"CURSOR_DATA_DIR": moved}[name] }}
		equal(t, cursor.Format.Roots(env), []string{filepath.Join(home, "projects")})
	}
	for name, want := range map[string]bool{
		".cursor/projects/p/agent-transcripts/c.txt": true, ".cursor/projects/p/agent-transcripts/c/c.jsonl": true,
		".claude/projects/p/c.jsonl":         true,
		".cursor/projects/p/terminals/1.txt": false, ".cursor/projects/p/worker.log": false,
		"moved/projects/p/mcps/m/tool.json": false, "notes.txt": false,
	} {
		if formats.Candidate(filepath.FromSlash(name)) != want {
			t.Errorf("Candidate(%s) should be %v", name, want)
		}
	}
}
