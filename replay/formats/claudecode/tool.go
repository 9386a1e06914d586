package claudecode

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var tools = reader.Shapes{
	"Bash":            {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"PowerShell":      {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"Read":            {Kind: replay.ToolRead, Target: "file_path"},
	"NotebookRead":    {Kind: replay.ToolRead, Target: "notebook_path"},
	"Edit":            {Kind: replay.ToolEdit, Target: "file_path"},
	"MultiEdit":       {Kind: replay.ToolEdit, Target: "file_path"},
	"Write":           {Kind: replay.ToolEdit, Target: "file_path"},
	"NotebookEdit":    {Kind: replay.ToolEdit, Target: "notebook_path"},
	"Grep":            {Kind: replay.ToolSearch, Target: "pattern"},
	"Glob":            {Kind: replay.ToolSearch, Target: "pattern"},
	"LS":              {Kind: replay.ToolSearch, Target: "path"},
	"WebFetch":        {Kind: replay.ToolWeb, Target: "url"},
	"WebSearch":       {Kind: replay.ToolWeb, Target: "query"},
	"web_search":      {Kind: replay.ToolWeb, Target: "query"},
	"Task":            {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
	"Agent":           {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
	"TodoWrite":       {Kind: replay.ToolTodo},
	"TaskUpdate":      {Kind: replay.ToolTodo},
	"TaskCreate":      {Kind: replay.ToolTodo, Target: "subject"},
	"AskUserQuestion": {Kind: replay.ToolQuestion},
	"ExitPlanMode":    {Kind: replay.ToolPlan, Body: "plan"},
	"exit_plan_mode":  {Kind: replay.ToolPlan, Body: "plan"},
	"BashOutput":      {Target: "bash_id"},
	"TaskOutput":      {Target: "task_id"},
	"KillBash":        {Target: "shell_id"},
	"KillShell":       {Target: "shell_id"},
	"Skill":           {Target: "skill"},
	"SlashCommand":    {Target: "command"},
	"ToolSearch":      {Target: "query"},
}

// Tool normalises a call to one of Claude Code's tools.
func Tool(name string, input gjson.Result) *replay.Tool {
	tool := tools.Tool(name, input)
	if name == "TaskUpdate" && input.Get("taskId").Exists() {
		tool.Target = strings.TrimSpace("#" + input.Get("taskId").String() + " " + strings.ReplaceAll(input.Get("status").Str, "_", " "))
	}
	return tool
}
