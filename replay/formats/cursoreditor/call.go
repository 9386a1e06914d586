package cursoreditor

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
	"turnfold/replay/work"
)

var (
	run = reader.Shape{
		Kind: replay.ToolRun, Target: "command", Purpose: "commandDescription explanation",
		Skip: "options requestedSandboxPolicy requireUserApproval cwd", Keeps: work.KeepsAlways,
	}
	read = reader.Shape{Kind: replay.ToolRead, Target: "target_file targetFile relativeWorkspacePath path", Skip: "charsLimit effectiveUri"}
	edit = reader.Shape{
		Kind: replay.ToolEdit, Target: "file_path target_file relativeWorkspacePath path", Purpose: "instructions explanation",
		Skip: "noCodeblock cloudAgentEdit streamingContent code_edit",
	}
	search   = reader.Shape{Kind: replay.ToolSearch, Target: "pattern query glob_pattern globPattern", Purpose: "explanation"}
	list     = reader.Shape{Kind: replay.ToolSearch, Target: "target_directory targetDirectory relative_workspace_path directoryPath"}
	subagent = reader.Shape{
		Kind: replay.ToolSubagent, Target: "description", Purpose: "name subagentType", Body: "prompt", Skip: "subagentType",
	}
)

var tools = reader.WithUsual(reader.Shapes{
	"run_terminal_cmd": run, "run_terminal_command_v2": run,
	"read_file": read, "read_file_v2": read,
	"edit_file": edit, "edit_file_v2": edit, "search_replace": edit, "write": edit, "delete_file": edit,
	"grep": search, "ripgrep_raw_search": search, "glob_file_search": search, "codebase_search": search,
	"semantic_search_full": search, "search": search,
	"list_dir": list, "list_dir_v2": list,
	"task_v2":     subagent,
	"web_search":  {Kind: replay.ToolWeb, Target: "search_term searchTerm", Purpose: "explanation"},
	"create_plan": {Kind: replay.ToolPlan, Target: "name", Purpose: "overview", Body: "plan"},
	"read_lints":  {Target: "paths"},
})

// call reads a call and its result, which share a message. The model's own arguments are missing in newer versions.
func (c *chat) call(id string, call reader.Object, row reader.KeptRow) {
	parameters, returned := reader.Inner(row.Get("parameters")), reader.Inner(row.Get("result"))
	arguments, result := reader.Inner(call.Get("rawArgs")), reader.Split(returned)
	if len(reader.Split(arguments)) == 0 && !strings.HasPrefix(arguments.Str, reader.PatchStart) {
		arguments = parameters
	}
	tool := tools.Tool(call.Text("name"), arguments)
	if result.Has("finalTodos") {
		tool.Todos, tool.Input = reader.Todos(result.Get("finalTodos")), ""
	}
	c.place(parameters.Get("cwd").Str)
	c.Emit(replay.Event{Kind: replay.Call, ID: id, Join: c.join, Tool: tool})

	extra, status := call.Get("additionalData"), call.Text("status")
	outcome := replay.Outcome{
		ExitCode: int(cmp.Or(result.Get("exitCodeV2").Int(), result.Get("exitCode").Int())),
		Denied:   call.Text("userDecision") == "rejected" || result.Get("rejected").Bool(),
		Subagent: cmp.Or(extra.Get("subagentComposerId").Str, result.Text("agentId")),
	}
	outcome.Failed = outcome.ExitCode != 0 || status == "error" || status == "cancelled" || extra.Get("status").Str == "error"
	switch {
	case status == "completed" || outcome.Failed || outcome.Denied:
		outcome.Diffs, outcome.Answers = diffs(tool, result, row), answers(arguments, result)
		c.Result(id, c.output(tool, call, result, returned), outcome)
	case extra.Get("reviewData.status").Str == "Requested":
		c.Emit(replay.Event{Kind: replay.Permission, ID: id})
	}
	if status == "cancelled" && !outcome.Denied {
		c.End(replay.Stopped)
	}
}
