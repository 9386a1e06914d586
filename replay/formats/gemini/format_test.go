package gemini_test

import (
	"path/filepath"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/gemini"
	"turnfold/replay/formats/reader"
)

func TestDocument(t *testing.T) {
	start, end := `{"sessionId":"s","projectHash":"p","messages":[`+status(1, "user", "A")+",", reply(2, "1")+`],"summary":"Carts"}`
	for _, lines := range [][]string{{start, end}, {start + end}} {
		s := formattest.Session(t, formattest.Write(t, "session-1.json", lines...))
		formattest.Want(t, s, "prompt: A | 1 | answered")
		equal(t, []string{s.ID, s.Title}, []string{"s", "Carts"})
	}
}

func TestSubagent(t *testing.T) {
	project := t.TempDir()
	formattest.WriteIn(t, project, ".project_root", "/src/shop")
	formattest.WriteIn(t, project, "chats/abcd1234-0/sub.jsonl", `{"sessionId":"sub","projectHash":"p","kind":"subagent"}`, user(3, "Dig"), reply(4, "Dug"))
	s := formattest.Sessions(t, formattest.WriteIn(t, project, "chats/session-2026-05-01T10-00-abcd1234.jsonl", header, user(1, "A"),
		reply(2, "", call("invoke_agent", `{"agent_name":"digger","prompt":"Dig"}`, "success", "Dug", `,"agentId":"sub"`))))[0]
	if len(s.Subagents) != 1 || !s.Subagents[0].StartedBy(&formattest.Calls(s)[0]) {
		t.Fatalf("the call started none of %d subagents", len(s.Subagents))
	}
	equal(t, []any{s.Dir, s.Subagents[0].Surface, s.Usage[0].Tokens.Total()}, []any{"/src/shop", replay.Subagent, int64(32)})
	equal(t, formats.Resume(s.Head), []string{"gemini", "--resume", "abcd1234-0"})
}

func TestFilesOfAProject(t *testing.T) {
	project := filepath.Join(t.TempDir(), ".gemini", "tmp", "shop")
	formattest.WriteIn(t, project, "chats/session-resumed.jsonl", header)
	for name, want := range map[string]bool{
		"chats/session-old.json": true, "chats/session-resumed.jsonl": true, "chats/parent/sub.jsonl": true,
		"chats/session-resumed.json": true, "logs.json": false, "checkpoints/a.json": false,
	} {
		if formats.Candidate(filepath.Join(project, name)) != want {
			t.Errorf("Candidate(%s) should be %v", name, want)
		}
	}
}

func TestRoots(t *testing.T) {
	for moved, home := range map[string]string{"": "home", "moved": "moved"} {
		env := reader.Env{Home: "home", Getenv: func(name string) string { return map[string]string{"GEMINI_CLI_HOME": moved}[name] }}
		equal(t, gemini.Format.Roots(env), []string{filepath.Join(home, ".gemini", "tmp"), filepath.Join(home, ".cache", ".gemini", "tmp")})
	}
}
