package opencode

import (
	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

var shapes = map[string]reader.Shape{
	"bash":        {Kind: replay.ToolRun, Target: "command", Purpose: "description"},
	"read":        {Kind: replay.ToolRead, Target: "filePath"},
	"edit":        {Kind: replay.ToolEdit, Target: "filePath", Old: "oldString", New: "newString"},
	"write":       {Kind: replay.ToolEdit, Target: "filePath", New: "content"},
	"multiedit":   {Kind: replay.ToolEdit, Target: "filePath"},
	"apply_patch": {Kind: replay.ToolEdit},
	"patch":       {Kind: replay.ToolEdit},
	"grep":        {Kind: replay.ToolSearch, Target: "pattern"},
	"glob":        {Kind: replay.ToolSearch, Target: "pattern"},
	"list":        {Kind: replay.ToolSearch, Target: "path"},
	"webfetch":    {Kind: replay.ToolWeb, Target: "url"},
	"websearch":   {Kind: replay.ToolWeb, Target: "query"},
	"codesearch":  {Kind: replay.ToolWeb, Target: "query"},
	"task":        {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
	"todoread":    {Kind: replay.ToolTodo},
	"plan_exit":   {Kind: replay.ToolPlan},
	"skill":       {Target: "name"},
	"invalid":     {Target: "tool"},
}

func toolOf(name string, input gjson.Result) *replay.Tool {
	switch name {
	case "todowrite":
		return &replay.Tool{Name: name, Kind: replay.ToolTodo, Todos: claudecode.Todos(input.Get("todos"))}
	case "question":
		return &replay.Tool{Name: name, Kind: replay.ToolQuestion, Questions: claudecode.Questions(input.Get("questions"))}
	}
	tool := shapes[name].Tool(name, input)
	if name == "multiedit" {
		for _, edit := range input.Get("edits").Array() {
			tool.Diffs = append(tool.Diffs, replay.Diff{Path: tool.Target, Old: edit.Get("oldString").Str, New: edit.Get("newString").Str})
		}
		tool.Input = reader.Rest(input, "filePath", "edits")
	}
	return tool
}
