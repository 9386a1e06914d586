package kandev_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/formats/kandev"
	"turnfold/replay/formats/reader"
	"turnfold/replay/formats/sample"
)

type row struct{ author, kind, content, metadata string }

func agent(kind, content, metadata string) row { return row{"agent", kind, content, metadata} }

func call(status, kind, payload, more string) row {
	return agent("tool_call", "", `{"status":"`+status+`","normalized":{"kind":"`+kind+`","`+kind+`":`+payload+`}`+more+`}`)
}

var prompt = row{"user", "message", "<kandev-system>Be brief.</kandev-system>\n\nGo", "{}"}

// read puts the rows in one turn, and then runs some SQL.
func read(t *testing.T, change string, rows ...row) *replay.Played {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kandev.db")
	formattest.Exec(t, path, sample.KandevTables)
	for _, r := range rows {
		formattest.Exec(t, path, sample.KandevRow, "turn", r.author, r.kind, r.content, r.metadata)
	}
	formattest.Exec(t, path, change+"; SELECT 1")
	return formattest.Session(t, path)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const leaveOpen = `UPDATE task_session_turns SET completed_at = NULL;`

func TestTurns(t *testing.T) {
	const notice = "empty: The agent finished without producing any output"
	const crash = `UPDATE task_sessions SET state = 'FAILED', error_message = '{"message":"Internal error","data":{"error":"peer left"}}'`
	command := call("pending", "shell_exec", `{"command":"rm a"}`, `,"tool_call_id":"c"`)
	question := agent("clarification_request", "Which?", `{"status":"pending"}`)
	for name, c := range map[string]struct {
		change string
		rows   []row
		want   string
	}{
		"answered":            {"", []row{agent("message", "Done.", "")}, "Done. | answered"},
		"empty":               {"", []row{agent("status", "New session started", "{}")}, notice},
		"thinking alone":      {"", []row{agent("thinking", "", `{"thinking":"Hm"}`)}, "[] | " + notice},
		"a quick chat":        {`UPDATE tasks SET is_ephemeral = 1`, nil, "empty"},
		"an orphan":           {`UPDATE task_session_turns SET completed_at = started_at`, nil, "cut_off"},
		"cancelled":           {"", []row{agent("status", "Turn cancelled", `{"cancelled":true}`)}, "interrupted"},
		"crashed":             {crash, nil, "failed: Internal error: peer left"},
		"an error":            {"", []row{agent("status", "Overloaded", `{"variant":"error"}`)}, "failed: Overloaded"},
		"an error got past":   {"", []row{agent("error", "Overloaded", "{}"), agent("message", "Done.", "")}, "[] | Done. | answered"},
		"a question":          {leaveOpen, []row{question}, "<question> | waiting"},
		"one after the turn":  {"", []row{question}, "<question> | waiting"},
		"a permission":        {leaveOpen, []row{command, agent("permission_request", "", `{"tool_call_id":"c"}`)}, "[1 calls] | waiting"},
		"a denied permission": {"", []row{command, agent("permission_request", "", `{"tool_call_id":"c","status":"rejected"}`)}, "[1 calls, 1 failed] | no_closing"},
		"a list":              {"", []row{agent("todo", "", `{"todos":[{"text":"One"}]}`)}, "[1 calls] | no_closing"},
	} {
		t.Run(name, func(t *testing.T) {
			session := read(t, c.change, append([]row{agent("script_execution", "booting", "{}"), prompt}, c.rows...)...)
			formattest.Want(t, session, "prompt: Go | "+c.want)
			equal(t, session.Unknown+session.Damaged, 0)
		})
	}
}

func TestItsStateWinsOverTheClock(t *testing.T) {
	equal(t, read(t, leaveOpen+`UPDATE task_sessions SET state = 'RUNNING'`, prompt).State(time.Now()), replay.Running)
	stopped := read(t, leaveOpen, prompt)
	equal(t, stopped.State(time.UnixMilli(stopped.UpdatedAt)), replay.CutOff)
}

func TestSession(t *testing.T) {
	const change = `UPDATE tasks SET is_ephemeral = 1, metadata = '{"config_mode":true}';
		ALTER TABLE task_sessions ADD tokens_cached_in; ALTER TABLE task_sessions ADD downstream_acp_session_id;
		UPDATE task_sessions SET tokens_in = 1, tokens_out = 2, tokens_cached_in = 3, cost_subcents = 2500, downstream_acp_session_id = 'own'`
	session := read(t, change, prompt, agent("hologram", "", "{}"))
	equal(t, []any{session.Title, session.Project(), session.Branch, session.Surface}, []any{"Fix the cart", "shop", "cart", replay.Config})
	equal(t, formattest.Spent(session), []replay.Usage{{Model: "big", Tokens: replay.Tokens{Input: 1, Output: 2, CacheRead: 3}, USD: 0.25}})
	equal(t, session.Originals, []string{"own"})
	equal(t, session.UnknownTypes, []string{"hologram"})
}

func TestAScratchFolderIsNoProject(t *testing.T) {
	equal(t, read(t, `UPDATE task_environments SET workspace_path = '/h/.kandev/quick-chat/k'`, prompt).Project(), "")
}

func TestCalls(t *testing.T) {
	const asked = `{"status":"answered","question":{"options":[{"option_id":"o","label":"Red"}]},"response":{"selected_options":["o"],"custom_text":"dark"}}`
	session := read(t, "", prompt,
		call("complete", "shell_exec", `{"command":"make","output":{"exit_code":2,"stdout":"a\n","stderr":"b"}}`, ""),
		call("complete", "modify_file", `{"file_path":"a.go","mutations":[{"type":"patch","old_content":"x","new_content":"y"}]}`, ""),
		agent("clarification_request", "Which?", asked),
		call("complete", "subagent_task", `{"description":"Count","prompt":"Count them","result_text":"Two."}`, `,"tool_call_id":"sub"`),
		call("complete", "read_file", `{"file_path":"a.go"}`, `,"parent_tool_call_id":"sub"`))
	calls := formattest.Calls(session)
	equal(t, []any{calls[0].Tool.Target, calls[0].Text, calls[0].Outcome.ExitCode}, []any{"make", "a\nb", 2})
	equal(t, calls[1].Tool.Diffs, []replay.Diff{{Path: "a.go", Old: "x", New: "y"}})
	equal(t, calls[2].Outcome.Answers, []replay.Answer{{Question: "Which?", Text: "Red, dark"}})
	equal(t, session.Subagents[0].StartedBy(&calls[3]), true)
	formattest.Want(t, session.Subagents[0], "prompt: Count them | [1 calls] | Two. | answered")
}

func TestRoots(t *testing.T) {
	for variable, want := range map[string]string{"": "/h/.kandev/data/kandev.db",
		"KANDEV_HOME_DIR": "/h/k/data/kandev.db", "KANDEV_DATABASE_PATH": "/h/k"} {
		env := reader.Env{Home: "/h", Getenv: func(name string) string { return map[string]string{variable: "~/k"}[name] }}
		equal(t, kandev.Format.Roots(env), []string{filepath.FromSlash(want)})
	}
}
