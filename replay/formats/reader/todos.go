package reader

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// Todos reads a list of items, or a Markdown checklist. Other text is one item.
func Todos(list gjson.Result) []replay.Todo {
	if list.Type == gjson.String {
		return checklist(list.Str)
	}
	var todos []replay.Todo
	for _, item := range list.Array() {
		text := cmp.Or(item.Str, First(item, "content", "step", "title", "description", "task_description", "text"))
		todo := replay.Todo{Text: text, Status: item.Get("status").Str}
		todo.Status = strings.ReplaceAll(todo.Status, "in-progress", "in_progress")
		if todo.Status == "done" || todo.Status == "" && item.Get("completed").Bool() {
			todo.Status = "completed"
		}
		todos = append(todos, todo)
	}
	return todos
}

func checklist(markdown string) []replay.Todo {
	var todos []replay.Todo
	for line := range strings.Lines(markdown) {
		line = strings.TrimLeft(strings.TrimSpace(line), "-* ")
		if text, done := strings.CutPrefix(line, "[x] "); done {
			todos = append(todos, replay.Todo{Text: text, Status: "completed"})
		} else if text, open := strings.CutPrefix(line, "[ ] "); open {
			todos = append(todos, replay.Todo{Text: text})
		}
	}
	if len(todos) == 0 && markdown != "" {
		return []replay.Todo{{Text: markdown}}
	}
	return todos
}
