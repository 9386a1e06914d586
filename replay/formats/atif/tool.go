package atif

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/codex"
	"turnfold/replay/formats/reader"
)

// kindsByWord guesses a kind from a word in the name of any agent's tool. The first to match wins.
var kindsByWord = []struct {
	kind  replay.ToolKind
	words []string
}{
	{replay.ToolTodo, []string{"todo", "task_tracker"}},
	{replay.ToolWeb, []string{"web", "fetch", "browse"}},
	{replay.ToolRun, []string{"bash", "shell", "terminal", "command", "ipython"}},
	{replay.ToolEdit, []string{"edit", "write", "replace"}},
	{replay.ToolRead, []string{"read", "view"}},
	{replay.ToolSearch, []string{"grep", "glob", "search", "list_dir"}},
}

var targetArguments = map[replay.ToolKind][]string{
	replay.ToolWeb:    {"url", "query"},
	replay.ToolRun:    {"command", "cmd", "keystrokes", "code"},
	replay.ToolEdit:   {"path", "file_path", "filePath"},
	replay.ToolRead:   {"path", "file_path", "filePath", "absolute_path"},
	replay.ToolSearch: {"pattern", "query", "path", "dir_path"},
}

// toolOf normalises a call. A trajectory keeps the original agent's names for its tools.
func toolOf(name string, input gjson.Result) *replay.Tool {
	for _, known := range []func(string, gjson.Result) *replay.Tool{claudecode.Tool, codex.Tool} {
		if tool := known(name, input); tool.Target != "" || tool.Body != "" || len(tool.Todos)+len(tool.Questions) > 0 {
			return tool
		}
	}
	tool := &replay.Tool{Name: name, Kind: kindOf(name)}
	arguments := input.Map()
	taken := []string{"security_risk", "duration"}
	take := func(keys ...string) gjson.Result {
		for _, key := range keys {
			if value, found := arguments[key]; found {
				taken = append(taken, key)
				return value
			}
		}
		return gjson.Result{}
	}
	tool.Target = strings.TrimSpace(take(targetArguments[tool.Kind]...).Str)
	switch {
	case tool.Kind == replay.ToolTodo:
		for _, item := range take("todos", "task_list").Array() {
			status := strings.Replace(item.Get("status").Str, "done", "completed", 1)
			tool.Todos = append(tool.Todos, replay.Todo{Text: reader.First(item, "content", "title", "description"), Status: status})
		}
	case tool.Target == "":
		tool.Kind = replay.ToolOther
	case tool.Kind == replay.ToolEdit && take("command").Str == "view":
		tool.Kind = replay.ToolRead
	case tool.Kind == replay.ToolEdit:
		whole, before, after := take("file_text", "content"), take("old_str", "old_string", "oldString"), take("new_str", "new_string", "newString")
		if whole.Exists() || before.Exists() || after.Exists() {
			tool.Diffs = []replay.Diff{{Path: tool.Target, Old: before.Str, New: whole.Str + after.Str, Whole: whole.Str != ""}}
		}
	}
	tool.Input = reader.Rest(input, taken...)
	return tool
}

func kindOf(name string) replay.ToolKind {
	name = strings.ToLower(name)
	for _, guess := range kindsByWord {
		for _, word := range guess.words {
			if strings.Contains(name, word) {
				return guess.kind
			}
		}
	}
	return replay.ToolOther
}
