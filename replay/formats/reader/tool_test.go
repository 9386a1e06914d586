package reader_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func TestTool(t *testing.T) {
	shapes := reader.Shapes{
		"read": {Kind: replay.ToolRead, Target: "path paths"},
		"edit": {Kind: replay.ToolEdit, Target: "path"},
		"todo": {Kind: replay.ToolTodo},
		"ask":  {Kind: replay.ToolQuestion},
	}
	for input, want := range map[string]replay.Tool{
		`{"paths":["a","b"],"limit":3}`: {Name: "read", Kind: replay.ToolRead, Target: "a, b", Input: `{"limit":3}`},
		`"not an object"`:               {Name: "read", Kind: replay.ToolOther, Input: "not an object"},
		`{"x":1}`:                       {Name: "mcp", Kind: replay.ToolOther, Input: `{"x":1}`},
		`{"path":"a","file_text":"x"}`:  {Name: "edit", Kind: replay.ToolEdit, Target: "a", Diffs: []replay.Diff{{Path: "a", New: "x", Whole: true}}},
		`{"path":"a","edits":[{"oldText":"x","newText":"y"}]}`: {
			Name: "edit", Kind: replay.ToolEdit, Target: "a", Diffs: []replay.Diff{{Path: "a", Old: "x", New: "y"}},
		},
		`{"todos":"# Plan\n- [x] a\n  - [ ] b"}`: {Name: "todo", Kind: replay.ToolTodo, Todos: []replay.Todo{{Text: "a", Status: "completed"}, {Text: "b"}}},
		`"*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"`: {
			Name: "ApplyPatch", Kind: replay.ToolEdit, Target: "a", Diffs: []replay.Diff{{Path: "a", New: "x\n", Whole: true}},
		},
		`{"question":"Which?","choices":["A"]}`: {
			Name: "ask", Kind: replay.ToolQuestion, Questions: []replay.Question{{Text: "Which?", Options: []replay.Option{{Label: "A"}}}},
		},
	} {
		if diff := cmp.Diff(&want, shapes.Tool(want.Name, gjson.Parse(input))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", input, diff)
		}
	}
}
