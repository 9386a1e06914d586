package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	patchTool  = "apply_patch"
	scriptTool = "exec"
)

// pacing are arguments that only say how long to wait and how much to read.
const pacing = "type timeout_ms yield_time_ms max_output_tokens"

var shell = reader.Shape{Kind: replay.ToolRun, Purpose: "justification", Skip: "cmd command " + pacing}

var tools = reader.Shapes{
	"shell":                      shell,
	"shell_command":              shell,
	"exec_command":               shell,
	"container.exec":             shell,
	"read_file":                  {Kind: replay.ToolRead, Target: "file_path"},
	"view_image":                 {Kind: replay.ToolRead, Target: "path"},
	"read_mcp_resource":          {Kind: replay.ToolRead, Target: "uri"},
	"grep_files":                 {Kind: replay.ToolSearch, Target: "pattern"},
	"list_dir":                   {Kind: replay.ToolSearch, Target: "dir_path"},
	"update_plan":                {Kind: replay.ToolTodo, Purpose: "explanation"},
	"request_user_input":         {Kind: replay.ToolQuestion},
	"spawn_agent":                {Kind: replay.ToolSubagent, Target: "task_name", Purpose: "agent_type", Body: "message", Skip: "items"},
	"write_stdin":                {Target: "session_id", Skip: pacing},
	"tool_search":                {Target: "query"},
	"send_input":                 {Target: "target"},
	"send_message":               {Target: "target"},
	"followup_task":              {Target: "target"},
	"send_message_to_user_async": {Target: "message"},
	"close_agent":                {Target: "target"},
}

// Tool normalises a call to one of Codex's tools. The input is an object, or raw text in a string.
func Tool(name string, input gjson.Result) *replay.Tool {
	if name == scriptTool {
		return describeScript(input)
	}
	tool := tools.Tool(name, input)
	switch {
	case tool.Kind == replay.ToolRun:
		tool.Target = cmp.Or(reader.Member(input, "cmd").Str, commandLine(reader.Member(input, "command")))
		if patch, found := patchIn(tool.Target); found {
			reader.DescribePatch(tool, patch)
		}
	case tool.Kind == replay.ToolSubagent:
		tool.Body = cmp.Or(tool.Body, textOf(input.Get("items"), "\n\n"))
		tool.Target = cmp.Or(tool.Target, replay.Label(tool.Body))
	case name == "write_stdin":
		typed := input.Get("chars").Str
		tool.Target = strings.TrimSpace("session " + tool.Target + " " + replay.Label(typed))
		if typed == "" && input.IsObject() {
			tool.Input = reader.Rest(gjson.Parse(tool.Input), "chars")
		}
	}
	return tool
}

func webSearch(item reader.Object) *replay.Tool {
	target := cmp.Or(reader.First(item.Get("action"), "query", "url", "queries.0"), item.Text("query"))
	return &replay.Tool{Name: "web_search", Kind: replay.ToolWeb, Target: target, NoResult: true}
}
