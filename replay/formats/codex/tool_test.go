package codex_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats/formattest"
)

const patch = `*** Begin Patch
*** Update File: a.go
*** Move to: b.go
-old
+new
@@ func main
+more
*** End of File
*** Add File: c.txt
+hello
*** Delete File: d.txt
*** End Patch`

var patched = []replay.Diff{
	{Path: "/src/shop/b.go", Patch: "@@\n-old\n+new\n@@ func main\n+more\n"},
	{Path: "/src/shop/c.txt", New: "hello\n", Whole: true}, {Path: "/src/shop/d.txt", Whole: true},
}

func TestACheckRunsInItsWorkdir(t *testing.T) {
	for want, lines := range map[string][]string{
		"pytest":             {call("c", "exec_command", `{"cmd":"pytest","workdir":"/src/shop"}`)},
		"pytest in api":      {call("c", "exec_command", `{"cmd":"pytest","workdir":"/src/shop/api"}`)},
		"pytest in web":      {custom("exec", `await tools.exec_command({workdir: "/src/shop/web", cmd: "pytest"})`)},
		"pytest in ., it's":  {custom("exec", `tools.exec_command({cmd:"pytest",workdir:"it's"}); tools.exec_command({cmd:"pytest"})`)},
		"pytest in /src/new": {line("turn_context", `"cwd":"/src/new"`), call("c", "exec_command", `{"cmd":"pytest"}`)},
	} {
		checks := read(t, slices.Concat([]string{started(turn1), prompt("go")}, lines, []string{output("c", "1 failed in 1s")})...).Work().Checks
		if len(checks) != 1 || checks[0].Name != want {
			t.Errorf("got %+v, want %q", checks, want)
		}
	}
}

func TestCalls(t *testing.T) {
	run := func(name, target string) replay.Tool {
		return replay.Tool{Name: name, Kind: replay.ToolRun, Target: target}
	}
	edit := func(name string) replay.Tool {
		return replay.Tool{Name: name, Kind: replay.ToolEdit, Target: "b.go, c.txt, d.txt", Diffs: patched}
	}
	applied := []replay.Diff{{Path: "/src/b.go", Patch: "@@ -3 +3 @@\n-old\n+new\n"}}
	changes := `,"changes":{"/src/b.go":{"type":"update","unified_diff":` + quote(applied[0].Patch) + `}}`
	script := `await tools.exec_command({cmd:"make \"all\""})`
	for name, c := range map[string]struct {
		lines []string
		want  replay.Content
	}{
		"an exit code in a header": {
			[]string{call("c", "exec_command", `{"cmd":"make","yield_time_ms":5}`), output("c", "Chunk ID: 1\nProcess exited with code 2\nOutput:\nno rule")},
			replay.Content{Tool: run("exec_command", "make"), Text: "no rule", Outcome: replay.Outcome{Failed: true, ExitCode: 2}},
		},
		"an exit code in the output is only text": {
			[]string{call("c", "shell_command", `{"command":"cat log","workdir":"/src/shop"}`), output("c", "Exit code: 0\nOutput:\nExit code: 1")},
			replay.Content{Tool: run("shell_command", "cat log"), Text: "Exit code: 1"},
		},
		"an exit code in metadata": {
			[]string{call("c", "shell", `{"command":["bash","-lc","false"]}`), output("c", `{"output":"","metadata":{"exit_code":1}}`)},
			replay.Content{Tool: run("shell", "false"), Outcome: replay.Outcome{Failed: true, ExitCode: 1}},
		},
		"a process that goes on": {
			[]string{call("c", "shell", `{"command":["serve","my site"]}`), output("c", "Wall time: 1\nProcess running with session ID 4\nOutput:\nup")},
			replay.Content{Tool: run("shell", "serve 'my site'"), Text: "up", Outcome: replay.Outcome{Background: true, Job: "4"}},
		},
		"a refusal": {
			[]string{call("c", "exec_command", `{"cmd":"rm x"}`), output("c", "exec command rejected by user")},
			replay.Content{Tool: run("exec_command", "rm x"), Text: "exec command rejected by user",
				Outcome: replay.Outcome{Failed: true, Denied: true}},
		},
		"a patch":                {[]string{custom("apply_patch", patch)}, replay.Content{Tool: edit("apply_patch")}},
		"a patch in a heredoc":   {[]string{call("c", "exec_command", `{"cmd":`+quote("apply_patch <<'EOF'\n"+patch+"\nEOF")+`}`)}, replay.Content{Tool: edit("exec_command")}},
		"a patch as an argument": {[]string{call("c", "shell", `{"command":["apply_patch",`+quote(patch)+`]}`)}, replay.Content{Tool: edit("shell")}},
		"the patch as applied": {
			[]string{custom("apply_patch", patch), event("patch_apply_end", `,"call_id":"c"`+changes), output("c", "Success.")},
			replay.Content{Tool: replay.Tool{Name: "apply_patch", Kind: replay.ToolEdit, Target: "b.go, c.txt, d.txt", Diffs: applied},
				Text: "Success.", Outcome: replay.Outcome{Diffs: applied}},
		},
		"a script takes the outcomes of its items": {
			[]string{
				custom("exec", script), completed("CommandExecution", `,"id":"x","exit_code":2`),
				item("custom_tool_call_output", `,"call_id":"c","output":[{"text":"Script completed\nWall time 1\nOutput:\n"},{"text":"no rule"}]`),
			},
			replay.Content{Tool: replay.Tool{Name: "exec", Kind: replay.ToolRun, Target: `make "all"`, Input: script}, Text: "no rule", Outcome: replay.Outcome{Failed: true, ExitCode: 2}},
		},
		"an item with no call is a call": {
			[]string{completed("CommandExecution", `,"id":"c","command":["/bin/zsh","-lc","ls"],"aggregated_output":"a.txt","exit_code":0`)},
			replay.Content{Tool: run("shell", "ls"), Text: "a.txt"},
		},
		"only the event says that an MCP call failed": {
			[]string{call("c", "mcp__db__query", `{}`), event("mcp_tool_call_end", `,"call_id":"c","result":{"Ok":{"isError":true}}`), output("c", "no table")},
			replay.Content{Tool: replay.Tool{Name: "mcp__db__query", Kind: replay.ToolOther},
				Text: "no table", Outcome: replay.Outcome{Failed: true}},
		},
		"a to-do list": {
			[]string{call("c", "update_plan", `{"plan":[{"step":"Test","status":"in_progress"}]}`)},
			replay.Content{Tool: replay.Tool{Name: "update_plan", Kind: replay.ToolTodo,
				Todos: []replay.Todo{{Text: "Test", Status: "in_progress"}}}},
		},
		"a question and its answer": {
			[]string{call("c", "request_user_input", `{"questions":[{"id":"db","question":"Which?","options":[{"label":"SQLite"}]}]}`), output("c", `{"answers":{"db":{"answers":["SQLite"]}}}`)},
			replay.Content{
				Tool: replay.Tool{Name: "request_user_input", Kind: replay.ToolQuestion,
					Questions: []replay.Question{{Text: "Which?", Options: []replay.Option{{Label: "SQLite"}}}}},
				Outcome: replay.Outcome{Answers: []replay.Answer{{Question: "Which?", Text: "SQLite"}}},
			},
		},
		"a subagent that only an event names": {
			[]string{call("c", "spawn_agent", `{"task_name":"count","message":"Count"}`), event("sub_agent_activity", `,"event_id":"c","kind":"started","agent_thread_id":"kid"`), output("c", `{"task_name":"/root/count"}`)},
			replay.Content{Tool: replay.Tool{Name: "spawn_agent", Kind: replay.ToolSubagent, Target: "count", Body: "Count"},
				Outcome: replay.Outcome{Background: true, Subagent: "kid"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.ID = "c"
			got := formattest.Calls(read(t, slices.Insert(c.lines, 0, started(turn1), prompt("go"))...))
			if diff := cmp.Diff([]replay.Content{c.want}, got); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWebSearchNeedsNoResult(t *testing.T) {
	session := read(t, started(turn1), prompt("go"), event("web_search_end", ""), item("web_search_call", `,"action":{"query":"zstd"}`), done)
	formattest.Want(t, session, "prompt: go | [1 calls] | no_closing")
	if tool := formattest.Calls(session)[0].Tool; tool.Kind != replay.ToolWeb || tool.Target != "zstd" {
		t.Errorf("the call is %+v", tool)
	}
}
