package vscode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
	"turnfold/replay/work"
)

var tools = reader.WithUsual(reader.Shapes{
	"run_in_terminal": {
		Kind: replay.ToolRun, Target: "command", Purpose: "explanation", Skip: "goal timeout", Keeps: work.KeepsAlways,
	},
	"replace_string_in_file":       reader.Edit,
	"multi_replace_string_in_file": {Kind: replay.ToolEdit, Purpose: "explanation", Skip: "replacements"},
	"insert_edit_into_file":        {Kind: replay.ToolEdit, Target: "filePath", Purpose: "explanation", Skip: "code"},
	"apply_patch":                  reader.Edit,
	"semantic_search":              reader.Search,
	"fetch_webpage":                {Kind: replay.ToolWeb, Target: "urls", Purpose: "query"},
	"manage_todo_list":             {Kind: replay.ToolTodo, Skip: "operation"},
	"run_subagent":                 {Kind: replay.ToolSubagent, Target: "description", Purpose: "agentName", Body: "prompt"},
})

// The values of a call's isConfirmed that mean that it did not run.
const (
	denied  = "0"
	skipped = "5"
)

func (r *response) invocation(part reader.Object, id string, isLast bool) {
	name := modelName(part.Text("toolId"))
	// A question is shown by its own part, and an internal tool is a step of another call.
	if name == "ask_questions" || strings.HasSuffix(name, "_internal") {
		return
	}
	call, details := r.rounds.take(id, name), part.Get("toolSpecificData")
	tool := describe(name, reader.Inner(call.Get("arguments")), part, details)
	if tool.Kind == replay.ToolEdit {
		r.edits = append(r.edits, tool)
	}
	events := []replay.Event{{Kind: replay.Call, ID: id, Tool: tool}}
	result, known := resultOf(part, details, r.rounds.output(call))
	switch result.ID = id; {
	case r.state == waiting && !part.Has("isConfirmed"):
		events = append(events, replay.Event{Kind: replay.Permission, ID: id})
	// Every call is saved as complete, even the one that is under way.
	case known || !isLast || r.state == complete:
		events = append(events, result)
	}
	if parent := r.subagents[part.Text("subAgentInvocationId")]; parent != nil {
		parent.events = append(parent.events, events...)
		return
	}
	if tool.Kind == replay.ToolSubagent {
		r.startSubagent(id, tool, result.Text)
	}
	r.add(events...)
}

// describe falls back on what the editor showed of a call, for a turn that has not finished or has failed.
func describe(name string, arguments gjson.Result, part reader.Object, details gjson.Result) *replay.Tool {
	if !arguments.Exists() && slices.Contains([]string{"subagent", "todoList"}, details.Get("kind").Str) {
		arguments = gjson.Parse(reader.Split(details).Only("description", "agentName", "prompt", "todoList"))
	}
	tool := tools.Tool(name, arguments)
	if tool.Kind == replay.ToolRun {
		tool.Target = cmp.Or(reader.First(details, "commandLine.userEdited", "commandLine.original", "command"), tool.Target)
		if arguments.Get("isBackground").Bool() {
			tool.Keeps = ""
		}
	}
	for _, replacement := range arguments.Get("replacements").Array() {
		edit := reader.Edit.Tool(name, replacement)
		tool.Target, tool.Diffs = cmp.Or(tool.Target, edit.Target), append(tool.Diffs, edit.Diffs...)
	}
	if message := part.Raw("invocationMessage"); tool.Target == "" && tool.Kind != replay.ToolTodo && tool.Kind != replay.ToolEdit {
		tool.Target = text(message)
		for _, uri := range reader.Members(string(message.Fields().Raw("uris"))) {
			tool.Target = pathOf(uri)
		}
	}
	return tool
}

// resultOf also says whether anything shows that the call has come back.
func resultOf(part reader.Object, details gjson.Result, output string) (result replay.Event, known bool) {
	shown, exit := part.Get("resultDetails"), details.Get("terminalCommandState.exitCode")
	confirmed := part.Get("isConfirmed")
	outcome := replay.Outcome{
		ExitCode: int(exit.Int()),
		Failed:   exit.Int() != 0 || shown.IsObject() && shown.Get("isError").Bool() || strings.HasPrefix(output, "ERROR"),
		Denied:   confirmed.Type == gjson.False || slices.Contains([]string{denied, skipped}, confirmed.Get("type").Raw),
	}
	output = cmp.Or(output, reader.First(details, "terminalCommandOutput.text", "result"))
	if output == "" && shown.IsObject() {
		output = reader.First(shown, "output.0.value", "output")
	}
	result = replay.Event{Kind: replay.Result, Text: output, Outcome: reader.Notable(outcome)}
	return result, output != "" || exit.Exists() || result.Outcome != nil
}
