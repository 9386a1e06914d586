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

var targetArguments = map[replay.ToolKind]string{
	replay.ToolWeb:    "url query",
	replay.ToolRun:    "command cmd keystrokes code",
	replay.ToolEdit:   "path file_path filePath",
	replay.ToolRead:   "path file_path filePath absolute_path",
	replay.ToolSearch: "pattern query path dir_path",
}

// toolOf normalises a call. A trajectory keeps the original agent's names for its tools.
func toolOf(name string, input gjson.Result) *replay.Tool {
	for _, known := range []func(string, gjson.Result) *replay.Tool{claudecode.Tool, codex.Tool} {
		if tool := known(name, input); tool.Target != "" || tool.Body != "" || len(tool.Todos)+len(tool.Questions) > 0 {
			return tool
		}
	}
	kind := kindOf(name)
	shape := reader.Shape{Kind: kind, Target: targetArguments[kind], Skip: "security_risk duration"}
	if kind == replay.ToolEdit && reader.First(input, strings.Fields(shape.Target)...) != "" {
		// One tool may do all work on files, by its command.
		if shape.Skip += " command"; input.Get("command").Str == "view" {
			shape.Kind = replay.ToolRead
		}
	}
	tool := shape.Tool(name, input)
	if tool.Target = strings.TrimSpace(tool.Target); tool.Target == "" && kind != replay.ToolTodo {
		tool.Kind = replay.ToolOther
	}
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
