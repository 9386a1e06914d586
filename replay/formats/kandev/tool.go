package kandev

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// shapes describes the kinds that kandev sorts every agent's tools into.
var shapes = reader.Shapes{
	"read_file":     {Kind: replay.ToolRead, Target: "file_path", Skip: "output"},
	"modify_file":   {Kind: replay.ToolEdit, Target: "file_path", Skip: "mutations"},
	"shell_exec":    {Kind: replay.ToolRun, Target: "command", Purpose: "description", Skip: "output"},
	"code_search":   {Kind: replay.ToolSearch, Target: "pattern query glob path", Skip: "output query"},
	"http_request":  {Kind: replay.ToolWeb, Target: "url", Skip: "response is_error"},
	"show_plan":     {Kind: replay.ToolPlan, Body: "summary", Skip: "steps"},
	"manage_todos":  {Kind: replay.ToolTodo, Skip: "items operation"},
	"subagent_task": {Kind: replay.ToolSubagent, Target: "description", Purpose: "subagent_type", Body: "prompt"},
}

// describe reads a call, and as much of its result as there is.
func describe(m message) (tool *replay.Tool, output string, outcome replay.Outcome) {
	normalized := reader.Split(m.metadata.Get("normalized"))
	kind := normalized.Text("kind")
	payload := normalized.Get(kind)
	tool = shapes.Tool(kind, payload)
	switch kind {
	case "read_file":
		output = payload.Get("output.content").Str
	case "modify_file":
		tool.Diffs = diffs(tool.Target, payload.Get("mutations"))
	case "shell_exec":
		output = payload.Get("output.stdout").Str + payload.Get("output.stderr").Str
		outcome.ExitCode, outcome.Background = int(payload.Get("output.exit_code").Int()), payload.Get("background").Bool()
		outcome.Failed = outcome.ExitCode != 0
	case "code_search":
		output = reader.Joined(payload.Get("output.files"), "\n")
	case "http_request":
		output, outcome.Failed = payload.Get("response").Str, payload.Get("is_error").Bool()
	case "show_plan":
		if steps := reader.Joined(payload.Get("steps"), "\n1. "); steps != "" {
			tool.Body += "\n\n1. " + steps
		}
		tool.Body = strings.TrimSpace(tool.Body)
	case "manage_todos":
		tool.Todos = reader.Todos(payload.Get("items"))
	case "subagent_task":
		tool.Input, output, outcome.Background = "", payload.Get("result_text").Str, payload.Get("is_async").Bool()
	case "generic":
		tool, output = generic(m, payload), genericOutput(payload.Get("output"))
	case "":
		tool = unsorted(m)
	}
	return tool, output, outcome
}

func diffs(path string, mutations gjson.Result) (all []replay.Diff) {
	for _, mutation := range mutations.Array() {
		diff := replay.Diff{Path: path, Patch: reader.Hunks(mutation.Get("diff").Str)}
		if diff.Patch == "" {
			diff.Old, diff.New = mutation.Get("old_content").Str, reader.First(mutation, "new_content", "content")
			diff.Whole = mutation.Get("type").Str == "create" || mutation.Get("content").Str != ""
		}
		if diff.Patch != "" || diff.Old != diff.New {
			all = append(all, diff)
		}
	}
	return all
}

// generic reads a call that kandev could not sort. Its name is then often only ACP's kind, and its arguments tell more.
func generic(m message, payload gjson.Result) *replay.Tool {
	name, input := payload.Get("name").Str, payload.Get("input")
	if acpKind := input.Get("kind"); acpKind.Exists() && acpKind.Str == name {
		input = input.Get("raw_input")
	}
	if name == "other" || name == "" {
		name = cmp.Or(m.metadata.Get("title").Str, m.content)
	}
	var shape reader.Shape
	switch {
	case input.Get("todos").IsArray():
		shape = reader.Shape{Kind: replay.ToolTodo}
	case input.Get("command").Str != "":
		shape = reader.Shape{Kind: replay.ToolRun, Target: "command", Purpose: "description"}
	case name == "fetch":
		shape = reader.Shape{Kind: replay.ToolWeb, Target: "url query"}
	}
	return shape.Tool(name, input)
}

func genericOutput(output gjson.Result) string {
	if values := output.Get("@values").Array(); output.IsObject() && len(values) == 1 && values[0].Type == gjson.String {
		return values[0].Str
	}
	return output.String()
}

// unsorted reads the rows that hold no normalised call: lists, plans, and the calls of early versions.
func unsorted(m message) *replay.Tool {
	switch m.kind {
	case "todo":
		return &replay.Tool{Name: m.kind, Kind: replay.ToolTodo, Todos: reader.Todos(m.metadata.Get("todos"))}
	case "agent_plan":
		return &replay.Tool{Name: m.kind, Kind: replay.ToolPlan, Body: m.content}
	}
	name := cmp.Or(m.metadata.Get("title").Str, m.content)
	return &replay.Tool{Name: name, Kind: replay.ToolOther, Input: reader.Rest(m.metadata.Get("args"))}
}
