package netdiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"turnfold/replay"
)

type diffs = []replay.Diff

func written(text string) replay.Diff       { return replay.Diff{New: text, Whole: true} }
func patched(patch string) replay.Diff      { return replay.Diff{Patch: patch} }
func replaced(old, text string) replay.Diff { return replay.Diff{Old: old, New: text} }

func TestCompose(t *testing.T) {
	const created, edited = "--- /dev/null\n+++ b/f\n", "--- a/f\n+++ b/f\n"
	for name, c := range map[string]struct {
		diffs  diffs
		patch  string
		breaks []Break
	}{
		"a new file is one diff": {
			diffs: diffs{written("a\nb\n"), replaced("b", "c\nd"), patched("@@ -1,2 +1,1 @@\n-a\n c\n")},
			patch: created + "@@ -0,0 +1,2 @@\n+c\n+d\n",
		},
		"an edit that is undone": {diffs: diffs{patched("@@ -5 +5 @@\n-a\n+b\n"), patched("@@ -5 +5 @@\n-b\n+a\n")}},
		"made and removed":       {diffs: diffs{written("a\n"), {Whole: true}}},
		"edited and removed": {
			diffs: diffs{patched("@@ -2 +2 @@\n-b\n+c\n"), {Old: "a\nc\n", Whole: true}},
			patch: "--- a/f\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-a\n-b\n",
		},
		"a later edit further up moves the numbers": {
			diffs: diffs{patched("@@ -20 +20 @@\n-a\n+b\n"), patched("@@ -3 +3,2 @@\n c\n+d\n")},
			patch: edited + "@@ -3,1 +3,2 @@\n c\n+d\n@@ -20,1 +21,1 @@\n-a\n+b\n",
		},
		"inside a line": {
			diffs: diffs{replaced("limit", "retryBudget(3)"), replaced("n := retryBudget(3)", "n := retryBudget(4)")},
			patch: edited + "@@\n-n := limit\n+n := retryBudget(4)\n",
		},
		"no newline at the end": {
			diffs: diffs{written("a"), patched("@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n\\ No newline at end of file\n")},
			patch: created + "@@ -0,0 +1,1 @@\n+b\n\\ No newline at end of file\n",
		},
		"a tool that hides that": {diffs: diffs{written("a"), patched("@@ -1 +1 @@\n-a\n+b\n")}, patch: created + "@@ -0,0 +1,1 @@\n+b\n"},
		"a tool that shows the last newline as a line": {
			diffs: diffs{patched("@@ -1,0 +1,1 @@\n+a\n"), patched("@@ -1,2 +1,2 @@\n-a\n+b\n \n")},
			patch: created + "@@ -0,0 +1,1 @@\n+b\n",
		},
		"a write makes void what went before": {
			diffs: diffs{written("a\n"), replaced("z", "y"), written("b\n")},
			patch: created + "@@ -0,0 +1,1 @@\n+b\n",
		},
		"changed in between": {
			diffs:  diffs{written("a\n"), patched("@@ -1 +1 @@\n-z\n+y\n"), patched("@@ -1 +1 @@\n-y\n+x\n")},
			patch:  created + "@@ -0,0 +1,1 @@\n+a\n" + edited + "@@ -1,1 +1,1 @@\n-z\n+x\n",
			breaks: []Break{Changed},
		},
		"moved in between": {
			diffs:  diffs{patched("@@ -1 +1 @@\n-a\n+a telling line here\n"), patched("@@ -40 +40 @@\n-a telling line here\n+b\n")},
			breaks: []Break{Changed},
		},
		"half of a patch fits": {
			diffs:  diffs{written("a\nb\nc\n"), patched("@@ -1 +1 @@\n-a\n+x\n@@ -3 +3 @@\n-z\n+y\n")},
			patch:  created + "@@ -0,0 +1,3 @@\n+a\n+b\n+c\n" + edited + "@@ -1 +1 @@\n-a\n+x\n@@ -3 +3 @@\n-z\n+y\n",
			breaks: []Break{Changed},
		},
		"two places match":      {diffs: diffs{written("a\na\n"), replaced("a", "b")}, breaks: []Break{Unplaced}},
		"added at no place":     {diffs: diffs{replaced("", "a"), replaced("", "b")}, breaks: []Break{Unplaced}},
		"edited and written":    {diffs: diffs{replaced("a", "b"), written("c\n")}, breaks: []Break{Overwritten}},
		"removed and made anew": {diffs: diffs{{Whole: true}, written("c\n")}, breaks: []Break{Overwritten}},
	} {
		net := Compose(c.diffs)
		var breaks []Break
		for _, part := range net[1:] {
			breaks = append(breaks, part.Break)
		}
		if got := net.Patch("f"); !slices.Equal(breaks, c.breaks) || got != c.patch && (c.patch != "" || c.breaks == nil) {
			t.Errorf("%s: got breaks %v and\n%s\nwant %v and\n%s", name, breaks, got, c.breaks, c.patch)
		}
	}
}

func TestPathCannotForgeAPatch(t *testing.T) {
	if got := Compose(diffs{written("a\n")}).Patch("f\n--- a/other"); !strings.Contains(got, `+++ "b/f\n--- a/other"`) {
		t.Error(got)
	}
}

func TestPath(t *testing.T) {
	for _, c := range [][4]string{
		{"/r", "/r", "/r/a.go", "a.go"}, {"/r/", "", "./a.go", "a.go"}, {"/r", "/r/sub", "a.go", "sub/a.go"}, {"/r", "/r", "../x", "/x"},
		{"/r", "/r", "/rest/a.go", "/rest/a.go"}, {`C:\r`, `C:\r`, `C:\r\b\a.go`, "b/a.go"},
		{"", "", "/a.go", "/a.go"}, {"/r", "/r", "~/a", "~/a"},
		{"[hidden]", "[hidden]/sub", "[hidden]/sub/a.go", "sub/a.go"},
	} {
		if got := Path(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

func TestChangesFollowTheClockAndCountACallOnce(t *testing.T) {
	edit := func(id string, at int64, diff replay.Diff) replay.Event {
		diff.Path = "f"
		return replay.Event{Kind: replay.Call, ID: id, At: at, Tool: &replay.Tool{Diffs: diffs{diff}, NoResult: true}}
	}
	first := edit("1", 10, written("a\n"))
	parent := replay.Transcript{
		Events:    []replay.Event{first, edit("3", 30, replaced("b", "c\nd"))},
		Subagents: []*replay.Transcript{{Events: []replay.Event{first, edit("2", 20, replaced("a", "b"))}}},
	}
	played := parent.Play()
	if got := Changes(played); !slices.Equal(got, []replay.FileChange{{Path: "f", Added: 2}}) {
		t.Error(got)
	}
	if files := Files([]Editor{{Turns: played.Turns}, {Turns: played.Subagents[0].Turns}}); len(files[0].Edits) != 3 {
		t.Errorf("got %d edits", len(files[0].Edits))
	}
}

func FuzzCompose(f *testing.F) {
	f.Add("a\nb", "@@ -1,2 +1,2 @@\n a\n-b\n\\ x\n+c", "@@\n\\\n\n-c\n@@ -9,0 +9 @@\n+\n", "a", "b")
	f.Fuzz(func(t *testing.T, text, first, second, old, fresh string) {
		all := diffs{written(text), patched(first), replaced(old, fresh), patched(second), {Old: old, New: fresh, Whole: true}}
		for from := range all {
			net := Compose(all[from:])
			if net.Size(); len(net) == 0 || len(net) > len(all) || net[0].Break != 0 {
				t.Errorf("got %+v", net)
			}
			net.Patch("f")
		}
	})
}

func TestVeryManyUnnumberedEditsComposeInParts(t *testing.T) {
	diffs := make([]replay.Diff, 2*mostRegions+1)
	for i := range diffs {
		diffs[i] = replay.Diff{Old: fmt.Sprintf("(old %d)", i), New: fmt.Sprintf("(new %d)", i)}
	}
	net := Compose(diffs)
	if added, removed := net.Size(); len(net) != 3 || net[2].Break != Unplaced || added != len(diffs) || removed != len(diffs) {
		t.Errorf("got %d parts, with +%d -%d", len(net), added, removed)
	}
}
