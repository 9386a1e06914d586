// Package kit holds what the readers of Pi, Gemini CLI, Copilot CLI and Cursor have in common.
package kit

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/codex"
	"turnfold/replay/formats/reader"
)

// Shape says which of a tool's arguments fill which field. Each string lists
// names, separated by spaces, of which the first that the call has is used.
type Shape struct {
	Kind                  replay.ToolKind
	Target, Purpose, Body string
}

// Shapes describes an agent's tools by name.
type Shapes map[string]Shape

// Tool normalises a call. Arguments that find no field stay in its Input.
func (s Shapes) Tool(name string, input gjson.Result) *replay.Tool {
	// Harnesses give OpenAI's models the patch tool that they know from Codex.
	if name == "apply_patch" || name == "ApplyPatch" {
		tool := codex.Tool("apply_patch", input)
		tool.Name = name
		return tool
	}
	shape, known := s[name]
	if !known || !input.IsObject() {
		return &replay.Tool{Name: name, Kind: replay.ToolOther, Input: reader.Rest(input)}
	}
	a := arguments{values: input.Map()}
	tool := &replay.Tool{
		Name: name, Kind: shape.Kind,
		Target: a.text(shape.Target), Purpose: a.text(shape.Purpose), Body: a.text(shape.Body),
	}
	switch shape.Kind {
	case replay.ToolEdit:
		tool.Diffs = a.diffs(tool.Target)
	case replay.ToolTodo:
		tool.Todos = todos(a.take("todos"))
	case replay.ToolQuestion:
		tool.Questions = a.questions()
	default:
	}
	if len(a.taken) < len(a.values) {
		tool.Input = reader.Rest(input, a.taken...)
	}
	return tool
}

// arguments tracks which of a call's arguments have found a field.
type arguments struct {
	values map[string]gjson.Result
	taken  []string
}

func (a *arguments) take(names string) gjson.Result {
	for name := range strings.FieldsSeq(names) {
		if value, found := a.values[name]; found {
			a.taken = append(a.taken, name)
			return value
		}
	}
	return gjson.Result{}
}

func (a *arguments) text(names string) string {
	value := a.take(names)
	if !value.IsArray() {
		return value.String()
	}
	var items []string
	for _, item := range value.Array() {
		items = append(items, item.String())
	}
	return strings.Join(items, ", ")
}

func (a *arguments) diffs(path string) []replay.Diff {
	if whole := a.take("content contents file_text"); whole.Exists() {
		return []replay.Diff{{Path: path, New: whole.Str, Whole: true}}
	}
	diffs := a.replacement(path)
	if a.values["edits"].IsArray() {
		for _, edit := range a.take("edits").Array() {
			diffs = append(diffs, (&arguments{values: edit.Map()}).replacement(path)...)
		}
	}
	return diffs
}

func (a *arguments) replacement(path string) []replay.Diff {
	before, after := a.take("old_string old_str oldText"), a.take("new_string new_str newText")
	if !before.Exists() && !after.Exists() {
		return nil
	}
	return []replay.Diff{{Path: path, Old: before.Str, New: after.Str}}
}

func (a *arguments) questions() []replay.Question {
	var questions []replay.Question
	for _, item := range a.take("questions").Array() {
		text := cmp.Or(reader.First(item, "question", "prompt"), item.Str)
		questions = append(questions, replay.Question{Text: text, Options: options(item.Get("options"))})
	}
	if len(questions) == 0 {
		questions = []replay.Question{{Text: a.text("question message"), Options: options(a.take("choices"))}}
	}
	return questions
}

func options(list gjson.Result) []replay.Option {
	var offered []replay.Option
	for _, item := range list.Array() {
		offered = append(offered, replay.Option{Label: cmp.Or(item.Get("label").Str, item.Str), Description: item.Get("description").Str})
	}
	return offered
}

// todos reads a list of items, or a Markdown checklist.
func todos(list gjson.Result) []replay.Todo {
	var items []replay.Todo
	if list.IsArray() {
		for _, item := range list.Array() {
			items = append(items, replay.Todo{Text: reader.First(item, "content", "description"), Status: item.Get("status").Str})
		}
	}
	for line := range strings.Lines(list.Str) {
		line = strings.TrimLeft(strings.TrimSpace(line), "-* ")
		if text, done := strings.CutPrefix(line, "[x] "); done {
			items = append(items, replay.Todo{Text: text, Status: "completed"})
		} else if text, open := strings.CutPrefix(line, "[ ] "); open {
			items = append(items, replay.Todo{Text: text})
		}
	}
	return items
}
