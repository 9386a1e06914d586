package codex_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/codex"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

var bareItems = []string{
	`{"type":"message","role":"user","content":[{"type":"input_text","text":"<environment_context><cwd>/src/shop</cwd></environment_context>"}]}`,
	`{"type":"message","role":"user","content":[{"type":"input_text","text":"go"}]}`,
	`{"type":"local_shell_call","call_id":"c","action":{"type":"exec","command":["ls"]}}`,
	`{"type":"function_call_output","call_id":"c","output":"a.txt"}`,
	`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`,
}

func TestOldForms(t *testing.T) {
	header := `{"id":"old","timestamp":"2025-06-01T10:00:00Z","instructions":null}`
	for name, text := range map[string]string{
		"rollout.jsonl": header + "\n" + `{"record_type":"state"}` + "\n" + strings.Join(bareItems, "\n"),
		"rollout.json":  `{"session":` + header + `,"items":[` + strings.Join(bareItems, ",") + `]}`,
	} {
		session := formattest.Session(t, formattest.Write(t, name, text))
		formattest.Want(t, session, "prompt: go | [1 calls] | ok | answered")
		if session.ID != "old" || session.Dir != "/src/shop" {
			t.Errorf("%s is session %q in %q", name, session.ID, session.Dir)
		}
	}
}

var execLines = []string{
	`{"type":"thread.started","thread_id":"run"}`,
	`{"type":"turn.started"}`,
	`{"type":"item.started","item":{"id":"item_0","type":"todo_list","items":[{"text":"Test","completed":false}]}}`,
	`{"type":"item.started","item":{"id":"item_1","type":"command_execution","command":"/bin/bash -lc 'go test'","status":"in_progress"}}`,
	`{"type":"item.completed","item":{"id":"item_1","type":"command_execution","command":"/bin/bash -lc 'go test'","aggregated_output":"FAIL","exit_code":1,"status":"failed"}}`,
	`{"type":"item.completed","item":{"id":"item_2","type":"file_change","changes":[{"path":"a.go","kind":"update"}],"status":"completed"}}`,
	`{"type":"item.completed","item":{"id":"item_3","type":"agent_message","text":"Fixed."}}`,
	`{"type":"item.completed","item":{"id":"item_0","type":"todo_list","items":[{"text":"Test","completed":true}]}}`,
	`{"type":"turn.completed","usage":{"input_tokens":100,"cached_input_tokens":60,"output_tokens":10}}`,
	`{"type":"thread.started","thread_id":"run"}`,
	`{"type":"turn.started"}`,
	`{"type":"turn.completed","usage":{"input_tokens":250,"cached_input_tokens":160,"output_tokens":15}}`,
	`{"type":"turn.started"}`,
	`{"type":"error","message":"No quota"}`,
	`{"type":"turn.failed","error":{"message":"No quota"}}`,
}

func TestExecStream(t *testing.T) {
	session := formattest.Session(t, formattest.Write(t, "out.jsonl", execLines...))
	turns := formattest.Sketch(session, false)
	for i, want := range []string{"[3 calls, 1 failed] | Fixed. | answered",
		"empty: The agent finished without producing any output", "failed: No quota"} {
		if len(turns) != 3 || !strings.HasSuffix(turns[i], want) {
			t.Fatalf("the turns are %q, want number %d to end in %q", turns, i+1, want)
		}
	}
	calls := formattest.Calls(session)
	if calls[0].Tool.Todos[0].Status != "completed" || calls[1].Tool.Target != "go test" ||
		calls[1].Outcome.ExitCode != 1 || calls[2].Tool.Target != "a.go" {
		t.Errorf("the calls are %+v", calls)
	}
	if got, want := spent(session), (replay.Tokens{Input: 90, CacheRead: 160, Output: 15}); got != want || session.Title != "Fixed." {
		t.Errorf("%q spent %+v, want %+v", session.Title, got, want)
	}
}

func TestExecThatFailsBeforeItsTurn(t *testing.T) {
	path := formattest.Write(t, "out.jsonl", execLines[0], `{"type":"error","message":"Not signed in"}`)
	formattest.Want(t, formattest.Session(t, path), "failed: Not signed in")
}

type titles struct {
	formats.Memory
	given []string
}

func (s *titles) Title(leaf, title string) error {
	s.given = append(s.given, leaf+" "+title)
	return nil
}

func TestIndexNamesThreads(t *testing.T) {
	var sink titles
	formattest.ReadFrom(t, formattest.Write(t, "session_index.jsonl", `{"id":"a","thread_name":"Checkout","updated_at":"2026-05-01T10:00:00Z"}`), formats.Position{}, &sink)
	if len(sink.Transcripts) > 0 || !slices.Equal(sink.given, []string{"a Checkout"}) {
		t.Errorf("got titles %q and %d sessions", sink.given, len(sink.Transcripts))
	}
}

func TestRootsAndResume(t *testing.T) {
	for variable, home := range map[string]string{"": filepath.Join("home", ".codex"), "elsewhere": "elsewhere"} {
		roots := formats.Roots(reader.Env{Home: "home", Disk: disk.FS{},
			Getenv: func(name string) string { return map[string]string{"CODEX_HOME": variable}[name] }})
		for _, name := range []string{"sessions", "archived_sessions", "session_index.jsonl"} {
			if !slices.Contains(roots, filepath.Join(home, name)) {
				t.Errorf("%q leaves out %s in %s", roots, name, home)
			}
		}
	}
	if got := strings.Join(formats.Resume(read(t, exchange(turn1, "go", "ok")).Head), " "); got != "codex resume "+parentID {
		t.Errorf("the command is %q", got)
	}
}

func TestClaimsNoOtherFile(t *testing.T) {
	for _, record := range []string{
		`{"session_id":"a","ts":1,"text":"a line of history.jsonl"}`,
		`{"type":"message","id":"a","message":{"role":"user","content":[{"type":"text","text":"Pi"}]}}`,
		`{"id":"a","timestamp":"2026-05-01T10:00:00Z","direction":"sent","message":{}}`,
	} {
		if codex.Format.ClaimsRecord(gjson.Parse(record)) {
			t.Errorf("%s is claimed", record)
		}
	}
}

func FuzzRollout(f *testing.F) {
	f.Add(strings.Join(execLines, "\n"))
	f.Add(strings.Join(bareItems, "\n"))
	f.Add(strings.Join([]string{meta(childID, forked+spawned), parentHistory, ownTurn,
		custom("apply_patch", patch), output("c", "Exit code: 1\nOutput:")}, "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		var memory formats.Memory
		lines, out := codex.Format.NewLines("rollout.jsonl"), reader.NewOut(&memory)
		for line := range strings.Lines(text) {
			lines.Record(gjson.Parse(line), out)
		}
		for _, transcript := range memory.Transcripts {
			if transcript.Play().ID == "" {
				t.Error("a session has no id")
			}
		}
	})
}
