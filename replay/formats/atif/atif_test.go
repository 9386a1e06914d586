package atif_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

func step(source, message, more string) string {
	quoted, _ := json.Marshal(message)
	return `{"source":"` + source + `","message":` + string(quoted) + more + `}`
}

func calls(name, arguments string) string {
	return `,"tool_calls":[{"tool_call_id":"c","function_name":"` + name + `","arguments":` + arguments + `}]`
}

func observed(result string) string { return `,"observation":{"results":[{` + result + `}]}` }

func document(more string, steps ...string) string {
	return `{"steps":[` + strings.Join(steps, ",") + `],"schema_version":"ATIF-v1.7","session_id":"run","agent":{"name":"bot","model_name":"m"}` + more + `}`
}

func read(t *testing.T, more string, steps ...string) *replay.Played {
	t.Helper()
	return formattest.Session(t, formattest.Write(t, "trajectory.json", document(more, steps...)))
}

var ask = step("user", "go", `,"step_id":1`)

func TestTurns(t *testing.T) {
	const copied = `,"is_copied_context":true`
	for name, c := range map[string]struct{ steps, want []string }{
		"each user step opens a turn, and system steps do not show": {
			[]string{step("system", "You are a bot", ""), ask, step("agent", "ok", ""), step("user", "more", ""), step("agent", "done", "")},
			[]string{"prompt: go | ok | answered", "prompt: more | done | answered"},
		},
		"a finishing call holds the answer": {
			[]string{ask, step("agent", "All done!", calls("finish", `{"message":"Fixed."}`))}, []string{"prompt: go | [1 calls, 1 messages] | Fixed. | answered"},
		},
		"an answer in both places shows once": {
			[]string{ask, step("agent", "Fixed.", calls("finish", `{"message":"Fixed."}`))}, []string{"prompt: go | [1 calls] | Fixed. | answered"},
		},
		"a last call with no result was cut off": {[]string{ask, step("agent", "", calls("bash", `{}`))}, []string{"prompt: go | [1 calls] | cut_off"}},
		"a result with no call": {
			[]string{ask, step("agent", "ls", observed(`"content":"a"`))}, []string{"prompt: go | [1 calls, 1 messages] | no_closing"},
		},
		"calls written as tags": {
			[]string{ask, step("agent", "<function=finish>\n<parameter=message>Fixed.</parameter>\n</function>", "")},
			[]string{"prompt: go | [1 calls] | Fixed. | answered"},
		},
		"Terminus's frame and JSON replies": {
			[]string{
				step("user", "You are an assistant.\n\nTask Description:\nfix it\n\nCurrent terminal state:\n$", ""),
				step("agent", `{"analysis":"Fixed.","commands":[{"keystrokes":"make\n"}],"task_complete":true}`, observed(`"content":"$"`)),
			},
			[]string{"prompt: fix it | [2 calls] | Fixed. | answered"},
		},
		"context that a converter left in is no prompt": {
			[]string{step("user", "<environment_context>x</environment_context>", ""),
				step("user", "<system-reminder>x</system-reminder>\ngo", ""), step("agent", "ok", "")},
			[]string{"prompt: go | ok | answered"},
		},
		"copied steps are a compaction": {
			[]string{step("user", "go", copied), step("agent", "Questions", copied), step("user", "Answers", copied), step("agent", "ok", "")},
			[]string{"prompt: go | [] | ok | answered"},
		},
		"a message in parts": {
			[]string{`{"source":"user","message":[{"type":"text","text":"look"},{"type":"image","source":{"path":"a.png"}}]}`, step("agent", "ok", "")},
			[]string{"prompt: look\n\n[image: a.png] | ok | answered"},
		},
	} {
		t.Run(name, func(t *testing.T) { formattest.Want(t, read(t, "", c.steps...), c.want...) })
	}
}

func TestCalls(t *testing.T) {
	session := read(t, "", ask,
		step("agent", "", calls("execute_bash", `{"command":"make"}`)+observed(`"content":"no rule\n[The command completed with exit code 2.]"`)),
		step("agent", "", calls("str_replace_editor", `{"command":"str_replace","path":"a.go","old_str":"x","new_str":"y"}`)),
		step("agent", "", calls("Read", `{"file_path":"a.go"}`)),
		step("agent", "", calls("update_plan", `{"plan":[{"step":"Test"}]}`)),
	)
	want := []replay.Content{
		{ID: "c", Tool: replay.Tool{Name: "execute_bash", Kind: replay.ToolRun, Target: "make"},
			Text: "no rule", Outcome: replay.Outcome{Failed: true, ExitCode: 2}},
		{ID: "c", Tool: replay.Tool{Name: "str_replace_editor", Kind: replay.ToolEdit, Target: "a.go",
			NoResult: true, Diffs: []replay.Diff{{Path: "a.go", Old: "x", New: "y"}}}},
		{ID: "c", Tool: replay.Tool{Name: "Read", Kind: replay.ToolRead, Target: "a.go", NoResult: true}},
		{ID: "c", Tool: replay.Tool{Name: "update_plan", Kind: replay.ToolTodo, Todos: []replay.Todo{{Text: "Test"}}}},
	}
	if diff := cmp.Diff(want, formattest.Calls(session)); diff != "" || session.Turns[0].ID != "step-1" {
		t.Errorf("calls of turn %s (-want +got):\n%s", session.Turns[0].ID, diff)
	}
}

func TestUsage(t *testing.T) {
	const (
		metrics = `,"metrics":{"prompt_tokens":100,"cached_tokens":60,"completion_tokens":10}`
		totals  = `,"final_metrics":{"total_prompt_tokens":500,"total_cost_usd":2}`
	)
	perStep := replay.Tokens{Input: 40, CacheRead: 60, Output: 10}
	for name, c := range map[string]struct {
		steps []string
		want  replay.Usage
	}{
		"the totals give only what steps do not": {
			[]string{ask, step("agent", "ok", metrics)}, replay.Usage{Model: "m", Tokens: perStep, USD: 2},
		},
		"the totals alone": {
			[]string{ask, step("agent", "ok", "")}, replay.Usage{Model: "m", Tokens: replay.Tokens{Input: 500}, USD: 2},
		},
		"a continuation counts its own steps": {
			[]string{step("agent", "old", metrics+`,"is_copied_context":true`), step("agent", "ok", metrics)},
			replay.Usage{Model: "m", Tokens: perStep},
		},
	} {
		if got := formattest.Spent(read(t, totals, c.steps...)); len(got) != 1 || got[0] != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestSubagents(t *testing.T) {
	dir, child := t.TempDir(), document(`,"trajectory_id":"kid"`, ask, step("agent", "7", ""))
	delegate := func(reference string) string {
		return step("agent", "", calls("delegate", `{}`)+observed(`"subagent_trajectory_ref":[{`+reference+`}]`))
	}
	beside := formattest.WriteIn(t, dir, "run/helper.json", child)
	formattest.WriteIn(t, dir, "outside.json", child)
	session := formattest.Session(t, formattest.WriteIn(t, dir, "run/trajectory.json", document(`,"subagent_trajectories":[`+child+`]`,
		ask, delegate(`"trajectory_id":"kid"`), delegate(`"trajectory_path":"helper.json"`), delegate(`"trajectory_path":"../outside.json"`))))
	if len(session.Subagents) != 2 {
		t.Fatalf("got %d subagents, want the embedded one and the one beside it", len(session.Subagents))
	}
	for i, subagent := range session.Subagents {
		formattest.Want(t, subagent, "prompt: go | 7 | answered")
		if !subagent.StartedBy(&formattest.Calls(session)[i]) {
			t.Errorf("call %d did not start %s", i, subagent.ID)
		}
	}
	if alone := formattest.Session(t, beside); alone.Parent != "run" {
		t.Errorf("read alone, the subagent's parent is %q", alone.Parent)
	}
}

func TestContinuedTrajectoryHasNotFinished(t *testing.T) {
	session := read(t, `,"continued_trajectory_ref":"trajectory.cont-1.json"`, ask, step("agent", "", calls("bash", `{}`)+observed(`"content":"a"`)))
	formattest.Want(t, session, "prompt: go | [1 calls] | cut_off")
}
