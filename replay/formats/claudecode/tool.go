package claudecode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

type toolShape struct {
	kind replay.ToolKind
	// target is the argument that says what the call acts on.
	target string
}

var toolShapes = map[string]toolShape{
	"Bash": {replay.ToolRun, "command"}, "PowerShell": {replay.ToolRun, "command"},
	"BashOutput": {replay.ToolOther, "bash_id"}, "TaskOutput": {replay.ToolOther, "task_id"},
	"KillBash": {replay.ToolOther, "shell_id"}, "KillShell": {replay.ToolOther, "shell_id"},
	"Read": {replay.ToolRead, "file_path"}, "NotebookRead": {replay.ToolRead, "notebook_path"},
	"Edit": {replay.ToolEdit, "file_path"}, "MultiEdit": {replay.ToolEdit, "file_path"},
	"Write": {replay.ToolEdit, "file_path"}, "NotebookEdit": {replay.ToolEdit, "notebook_path"},
	"Grep": {replay.ToolSearch, "pattern"}, "Glob": {replay.ToolSearch, "pattern"}, "LS": {replay.ToolSearch, "path"},
	"WebFetch": {replay.ToolWeb, "url"}, "WebSearch": {replay.ToolWeb, "query"}, "web_search": {replay.ToolWeb, "query"},
	"Task": {replay.ToolSubagent, "description"}, "Agent": {replay.ToolSubagent, "description"},
	"TodoWrite": {replay.ToolTodo, ""}, "TaskCreate": {replay.ToolTodo, "subject"}, "TaskUpdate": {replay.ToolTodo, ""},
	"AskUserQuestion": {replay.ToolQuestion, ""},
	"ExitPlanMode":    {replay.ToolPlan, ""}, "exit_plan_mode": {replay.ToolPlan, ""},
	"Skill": {replay.ToolOther, "skill"}, "SlashCommand": {replay.ToolOther, "command"}, "ToolSearch": {replay.ToolOther, "query"},
}

// Tool normalises a call to one of Claude Code's tools.
func Tool(name string, input gjson.Result) *replay.Tool {
	shape, known := toolShapes[name]
	if !known || !input.IsObject() {
		return &replay.Tool{Name: name, Kind: replay.ToolOther, Input: reader.Rest(input)}
	}
	tool := &replay.Tool{Name: name, Kind: shape.kind}
	arguments := arguments{values: map[string]gjson.Result{}}
	for key, value := range reader.Members(input.Raw) {
		arguments.values[key] = value.Parse()
	}
	tool.Target = arguments.take(shape.target).Str
	switch shape.kind {
	case replay.ToolRun:
		tool.Purpose = arguments.take("description").Str
	case replay.ToolEdit:
		tool.Diffs = arguments.diffs(tool.Target)
	case replay.ToolSubagent:
		tool.Body, tool.Purpose = arguments.take("prompt").Str, arguments.take("subagent_type").Str
	case replay.ToolPlan:
		tool.Body = arguments.take("plan").Str
	case replay.ToolQuestion:
		tool.Questions = Questions(arguments.take("questions"))
		if len(tool.Questions) == 0 {
			tool.Questions = []replay.Question{{Text: arguments.take("question").Str}}
		}
	case replay.ToolTodo:
		tool.Todos = Todos(arguments.take("todos"))
		if id := arguments.values["taskId"]; id.Exists() {
			tool.Target = strings.TrimSpace("#" + id.String() + " " + strings.ReplaceAll(arguments.values["status"].Str, "_", " "))
		}
	default:
	}
	if len(arguments.taken) < len(arguments.values) {
		tool.Input = reader.Rest(input, arguments.taken...)
	}
	return tool
}

// arguments tracks which of a call's arguments have found a field.
type arguments struct {
	values map[string]gjson.Result
	taken  []string
}

func (a *arguments) take(name string) gjson.Result {
	value, found := a.values[name]
	if found {
		a.taken = append(a.taken, name)
	}
	return value
}

func (a *arguments) diffs(path string) []replay.Diff {
	if a.values["replace_all"].Type == gjson.False {
		a.take("replace_all")
	}
	if content := a.take("content"); content.Exists() {
		return []replay.Diff{{Path: path, New: content.Str, Whole: true}}
	}
	var diffs []replay.Diff
	for _, edit := range a.take("edits").Array() {
		diffs = append(diffs, replay.Diff{Path: path, Old: edit.Get("old_string").Str, New: edit.Get("new_string").Str})
	}
	if len(diffs) == 0 {
		diffs = append(diffs, replay.Diff{Path: path, Old: a.take("old_string").Str, New: cmp.Or(a.take("new_string").Str, a.take("new_source").Str)})
	}
	return diffs
}

// Todos reads a list of {content, status}.
func Todos(list gjson.Result) []replay.Todo {
	var todos []replay.Todo
	for _, item := range list.Array() {
		todos = append(todos, replay.Todo{Text: cmp.Or(item.Get("content").Str, item.Str), Status: item.Get("status").Str})
	}
	return todos
}

// Questions reads a list of {question, options: [{label, description}]}.
func Questions(list gjson.Result) []replay.Question {
	var questions []replay.Question
	for _, item := range list.Array() {
		question := replay.Question{Text: cmp.Or(item.Get("question").Str, item.Str)}
		for _, option := range item.Get("options").Array() {
			question.Options = append(question.Options, replay.Option{
				Label: cmp.Or(option.Get("label").Str, option.Str), Description: option.Get("description").Str,
			})
		}
		questions = append(questions, question)
	}
	return questions
}
