package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

const (
	patchTool  = "apply_patch"
	scriptTool = "exec"
)

// targets lists the tools that only need a kind and the argument that they act on.
var targets = map[string]struct {
	kind     replay.ToolKind
	argument string
}{
	"read_file": {replay.ToolRead, "file_path"}, "view_image": {replay.ToolRead, "path"},
	"grep_files": {replay.ToolSearch, "pattern"}, "list_dir": {replay.ToolSearch, "dir_path"},
	"tool_search": {replay.ToolOther, "query"}, "read_mcp_resource": {replay.ToolRead, "uri"},
	"send_input": {replay.ToolOther, "target"}, "send_message": {replay.ToolOther, "target"},
	"followup_task": {replay.ToolOther, "target"}, "close_agent": {replay.ToolOther, "target"},
}

// pacing are arguments that only say how long to wait and how much to read.
var pacing = []string{"type", "timeout_ms", "yield_time_ms", "max_output_tokens"}

// Tool normalises a call to one of Codex's tools. The input is an object, or raw text in a string.
func Tool(name string, input gjson.Result) *replay.Tool {
	tool := &replay.Tool{Name: name, Kind: replay.ToolOther}
	arguments := split(input)
	var taken []string
	take := func(key string) gjson.Result {
		taken = append(taken, key)
		return arguments.get(key)
	}
	switch shape, simple := targets[name]; {
	case name == patchTool:
		if describePatch(tool, cmp.Or(input.Str, arguments.text("input"), arguments.text("patch"))) {
			return tool
		}
	case name == scriptTool:
		describeScript(tool, input.Str)
	case name == "shell", name == "shell_command", name == "exec_command", name == "container.exec":
		taken = append(taken, pacing...)
		tool.Kind, tool.Purpose = replay.ToolRun, take("justification").Str
		tool.Target = cmp.Or(take("cmd").Str, commandLine(take("command")))
		if patch, found := patchIn(tool.Target); found {
			describePatch(tool, patch)
		}
	case name == "write_stdin":
		taken = append(taken, pacing...)
		tool.Target = strings.TrimSpace("session " + take("session_id").String() + " " + replay.Label(arguments.text("chars")))
		if arguments.text("chars") == "" {
			take("chars")
		}
	case name == "update_plan":
		tool.Kind, tool.Purpose = replay.ToolTodo, take("explanation").Str
		for _, item := range take("plan").ForEach {
			tool.Todos = append(tool.Todos, replay.Todo{Text: item.Get("step").Str, Status: item.Get("status").Str})
		}
	case name == "request_user_input":
		tool.Kind, tool.Questions = replay.ToolQuestion, claudecode.Questions(take("questions"))
	case name == "spawn_agent":
		tool.Kind, tool.Purpose = replay.ToolSubagent, take("agent_type").Str
		tool.Body = cmp.Or(take("message").Str, textOf(take("items"), "\n\n"))
		tool.Target = cmp.Or(take("task_name").Str, replay.Label(tool.Body))
	case simple:
		tool.Kind, tool.Target = shape.kind, take(shape.argument).Str
	}
	tool.Input = reader.Rest(input, taken...)
	return tool
}

func webSearch(item object) *replay.Tool {
	target := cmp.Or(reader.First(item.get("action"), "query", "url", "queries.0"), item.text("query"))
	return &replay.Tool{Name: "web_search", Kind: replay.ToolWeb, Target: target, NoResult: true}
}

// describeScript makes what it can of JavaScript that calls other tools: the
// commands and patches that it passes as plain literals.
func describeScript(tool *replay.Tool, script string) {
	var commands []string
	for _, invocation := range strings.Split(script, "tools.exec_command(")[1:] {
		_, value, _ := strings.Cut(invocation, "cmd")
		if value = strings.TrimLeft(strings.TrimPrefix(value, `"`), ": "); strings.HasPrefix(value, `"`) {
			commands = append(commands, gjson.Parse(value).Str)
		}
	}
	if at := strings.Index(script, `"`+patchStart); at >= 0 {
		describePatch(tool, gjson.Parse(script[at:]).Str)
	}
	if len(commands) > 0 {
		tool.Kind, tool.Target = replay.ToolRun, strings.Join(commands, "\n")
	}
	tool.Target = cmp.Or(tool.Target, replay.Label(script))
}
