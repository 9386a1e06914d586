package reader

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/work"
)

// Shape says which of a tool's arguments fill which field. Each string lists
// names, separated by spaces, of which the first that the call has is used.
// Edits, to-dos and questions are found by the names that agents give them.
type Shape struct {
	Kind                  replay.ToolKind
	Target, Purpose, Body string
	// Skip lists the arguments to leave out of Input, all of them.
	Skip string
	// Keeps is for a shell that stays in its folder from call to call.
	Keeps work.Keeps
}

// Shapes describes an agent's tools by name.
type Shapes map[string]Shape

// Tool normalises a call to any tool, known or not.
func (s Shapes) Tool(name string, input gjson.Result) *replay.Tool {
	if name == "apply_patch" || name == "ApplyPatch" {
		if tool := (&replay.Tool{Name: name}); DescribePatch(tool, cmp.Or(input.Str, First(input, "input", "patch"))) {
			return tool
		}
	}
	shape, known := s[name]
	if !known || input.Exists() && !input.IsObject() {
		return &replay.Tool{Name: name, Kind: replay.ToolOther, Input: Rest(input)}
	}
	return shape.Tool(name, input)
}

// WorkingFolder finds the argument that says where a command runs, by the names that agents give it.
func WorkingFolder(arguments Object) string {
	for name := range strings.FieldsSeq("workdir cwd Cwd work_dir working_dir working_directory workingDirectory dir_path directory cd") {
		if dir := arguments.Text(name); strings.HasPrefix(dir, "file://") {
			return FromURI(dir)
		} else if dir != "" {
			return dir
		}
	}
	return ""
}

// Tool normalises a call. Arguments that find no field stay in its Input.
func (s Shape) Tool(name string, input gjson.Result) *replay.Tool {
	a := arguments{Object: Split(input), taken: strings.Fields(s.Skip)}
	tool := &replay.Tool{
		Name: name, Kind: cmp.Or(s.Kind, replay.ToolOther),
		Target: a.text(s.Target), Purpose: a.text(s.Purpose), Body: a.text(s.Body),
	}
	switch s.Kind {
	case replay.ToolRun:
		tool.Dir, tool.Keeps = WorkingFolder(a.Object), s.Keeps
	case replay.ToolEdit:
		tool.Diffs = a.diffs(tool.Target)
	case replay.ToolTodo:
		tool.Todos = Todos(a.take("todos plan task_list todoList"))
	case replay.ToolSubagent:
		tool.Target = cmp.Or(tool.Target, replay.Label(tool.Body))
	case replay.ToolQuestion:
		tool.Questions = a.questions()
	default:
	}
	if tool.Input = a.Without(a.taken...); !input.IsObject() {
		tool.Input = input.String()
	}
	return tool
}
