package kit_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/kit"
)

func TestTool(t *testing.T) {
	shapes := kit.Shapes{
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

func TestErrorText(t *testing.T) {
	for text, want := range map[string]string{
		`400 {"error":{"message":"Too long"}}`:                       "400 Too long",
		`{"error":{"message":"{\"error\":{\"message\":\"Busy\"}}"}}`: "Busy",
		`} no body {`: `} no body {`,
		`{"code":7}`:  `{"code":7}`,
	} {
		if got := kit.ErrorText(text); got != want {
			t.Errorf("ErrorText(%s) = %s, want %s", text, got, want)
		}
	}
}

func TestTrailSurvivesSaving(t *testing.T) {
	var before, after kit.Trail
	before.Open("first")
	before.Once("a")
	before.Open("second")
	saved, err := json.Marshal(before)
	if err != nil || json.Unmarshal(saved, &after) != nil {
		t.Fatalf("cannot save and load %s: %v", saved, err)
	}
	if turn, found := after.Find("a"); !found || after.Late(turn) != "first" || after.Once("a") || !after.Once("b") {
		t.Errorf("after loading, the trail is %+v", after)
	}
}

func TestReadSideFileFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "real"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if direct, linked := kit.ReadSideFile(dir, "real"), kit.ReadSideFile(dir, "link"); direct != "text" || linked != "" {
		t.Errorf("read %q directly and %q through a link", direct, linked)
	}
}
