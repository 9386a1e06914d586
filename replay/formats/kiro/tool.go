package kiro

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const purpose = "__tool_use_purpose"

var tools = reader.WithUsual(reader.Shapes{
	"write":     {Kind: replay.ToolEdit, Target: "path", Skip: "command"},
	"fs_write":  {Kind: replay.ToolEdit, Target: "path", Skip: "command"},
	"fs_read":   reader.Read,
	"todo_list": {Kind: replay.ToolTodo, Skip: "command tasks completed_task_ids"},
})

func describe(name string, input gjson.Result) *replay.Tool {
	shape := tools[name]
	shape.Purpose = purpose
	tool := shape.Tool(name, input)
	if tool.Kind == replay.ToolRead && tool.Target == "" {
		tool.Target = input.Get("operations.0.path").Str
	}
	if tool.Kind == replay.ToolEdit && input.Get("command").Str == "insert" {
		tool.Diffs = []replay.Diff{{Path: tool.Target, New: reader.First(input, "content", "new_str")}}
	}
	return tool
}

// result reads blocks of text, and the JSON in which commands and the to-do list report.
func (s *session) result(chat *reader.Chat, block reader.Object) {
	id, outcome := block.Text("toolUseId"), replay.Outcome{Failed: block.Text("status") == "error"}
	var texts []string
	for _, item := range block.Raw("content").Items() {
		data := item.Fields().Raw("data")
		switch report := data.Fields(); {
		case report == nil:
			texts = append(texts, data.Text())
		case report.Has("exit_status"):
			texts = append(texts, report.Text("stdout")+report.Text("stderr"))
			status := report.Text("exit_status")
			if exit := reader.Exit(status[strings.LastIndexByte(status, ' ')+1:]); exit != nil {
				outcome = *exit
			}
			outcome.Failed = outcome.Failed || strings.HasPrefix(status, "signal")
		case report.Has("tasks"):
			chat.Emit(replay.Event{Kind: replay.Call, ID: id, Join: replay.Replace, Tool: &replay.Tool{Todos: s.todos(report.Get("tasks"))}})
		default:
			texts = append(texts, string(data))
		}
	}
	chat.Result(id, strings.Join(texts, "\n"), outcome)
}

// todos reads the list as it now stands. Completing its last open item empties it.
func (s *session) todos(list gjson.Result) []replay.Todo {
	before := slices.Clone(s.Todos)
	if s.Todos = reader.Todos(list); len(s.Todos) > 0 || !s.Completing {
		return s.Todos
	}
	for i := range before {
		before[i].Status = "completed"
	}
	return before
}
