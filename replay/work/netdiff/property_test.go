package netdiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"turnfold/replay"
)

// form is how an agent records an edit.
type form int

const (
	numbered form = iota
	bare
	replacement
	write
)

// history edits a real file at random, and records each edit as an agent would.
type history struct {
	*rand.Rand
	lines []string
	diffs []replay.Diff
	made  int
	// repeats says that some lines are alike, as braces are.
	repeats bool
}

func (h *history) text() string { return strings.Join(h.lines, "") }

func (h *history) newLines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		h.made++
		if lines[i] = fmt.Sprintf("line%dsays%016x\n", h.made, h.Uint64()); h.repeats && h.IntN(2) == 0 {
			lines[i] = []string{"}\n", "\n", "\treturn nil\n", "@@ -1 +1 @@\n", "-- a\n"}[h.IntN(5)]
		}
	}
	return lines
}

func signed(sign string, lines []string) (text string) {
	for _, line := range lines {
		text += sign + line
	}
	return text
}

func (h *history) edit(as form) {
	var diff replay.Diff
	hunks, next, shift := 1, 0, 0
	if as == numbered || as == bare {
		hunks += h.IntN(3)
	}
	for ; hunks > 0 && next < len(h.lines); hunks-- {
		at := next + h.IntN(len(h.lines)-next)
		end, context := min(at+h.IntN(4), len(h.lines)), 1+h.IntN(3)
		from, until := max(at-context, next), min(end+context, len(h.lines))
		added := h.newLines(1 + h.IntN(4))
		if end > at && len(h.lines) > 10 && h.IntN(4) == 0 {
			added = nil
		}
		before, after := h.lines[from:until], slices.Concat(h.lines[from:at], added, h.lines[end:until])
		old, fresh := strings.Join(before, ""), strings.Join(after, "")
		body := signed(" ", h.lines[from:at]) + signed("-", h.lines[at:end]) + signed("+", added) + signed(" ", h.lines[end:until])
		switch as {
		case numbered:
			diff.Patch += fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", from+1-shift, len(before), from+1, len(after), body)
		case bare:
			diff.Patch += "@@\n" + body
		case replacement:
			diff.Old, diff.New = strings.TrimSuffix(old, "\n"), strings.TrimSuffix(fresh, "\n")
			if fresh == "" {
				diff.Old = old
			}
		case write:
		}
		h.lines = slices.Concat(h.lines[:from], after, h.lines[until:])
		next, shift = from+len(after), shift+len(after)-len(before)
	}
	if as == write {
		diff = replay.Diff{New: h.text(), Whole: true}
	}
	h.diffs = append(h.diffs, diff)
}

// applied is a strict patch program that shares no code with the package.
func applied(text string, part Part) (string, error) {
	if part.Whole && strings.HasPrefix(part.Patch, "@@ -0,0 ") {
		text = ""
	}
	shift := 0
	for _, hunk := range strings.Split("\n"+part.Patch, "\n@@")[1:] {
		header, body, _ := strings.Cut(hunk, "\n")
		var old, fresh string
		for line := range strings.SplitSeq(strings.TrimSuffix(body, "\n"), "\n") {
			if line[0] != '+' {
				old += line[1:] + "\n"
			}
			if line[0] != '-' {
				fresh += line[1:] + "\n"
			}
		}
		at := strings.Index(text, old)
		var start int
		if _, err := fmt.Sscanf(header, " -%d", &start); err == nil {
			at = len(strings.Join(strings.SplitAfter(text, "\n")[:max(start-1+shift, 0)], ""))
		}
		if at < 0 || !strings.HasPrefix(text[at:], old) {
			return "", fmt.Errorf("this does not apply:\n@@%s", hunk)
		}
		text, shift = text[:at]+fresh+text[at+len(old):], shift+strings.Count(fresh, "\n")-strings.Count(old, "\n")
	}
	return text, nil
}

// differing counts the lines of text that other lacks.
func differing(text, other string) (count int) {
	for line := range strings.Lines(text) {
		if !strings.Contains(other, line) {
			count++
		}
	}
	return count
}

func TestNetDiffEqualsApplyingTheEdits(t *testing.T) {
	const runs = 400
	for name, c := range map[string]struct {
		forms            []form
		created, repeats bool
		// composed is the least percentage of histories that must come out as one part.
		composed int
	}{
		"numbered hunks":              {forms: []form{numbered}, composed: 100},
		"numbered hunks, alike lines": {forms: []form{numbered}, repeats: true, composed: 98},
		"bare hunks":                  {forms: []form{bare}, composed: 70},
		"replacements":                {forms: []form{replacement}, composed: 85},
		"every form":                  {forms: []form{numbered, bare, replacement, write}},
		"a new file":                  {forms: []form{numbered, bare, replacement, write}, created: true, composed: 100},
		"a new file, alike lines":     {forms: []form{numbered, write}, created: true, repeats: true, composed: 100},
	} {
		t.Run(name, func(t *testing.T) {
			composed := 0
			for seed := range uint64(runs) {
				h := &history{Rand: rand.New(rand.NewPCG(seed, 1)), repeats: c.repeats}
				h.lines = h.newLines(15 + h.IntN(80))
				original := h.text()
				if c.created {
					original, h.diffs = "", []replay.Diff{{New: h.text(), Whole: true}}
				}
				for range 2 + h.IntN(8) {
					h.edit(c.forms[h.IntN(len(c.forms))])
				}
				net, text := Compose(h.diffs), original
				for _, part := range net {
					var err error
					if text, err = applied(text, part); err != nil {
						t.Fatalf("seed %d: %v\n%s", seed, err, net.Patch("f"))
					}
				}
				if text != h.text() {
					t.Fatalf("seed %d: the net diff gives\n%s\nand the edits\n%s", seed, text, h.text())
				}
				if len(net) > 1 {
					continue
				}
				composed++
				overwritten := net[0].Whole && !c.created
				added, removed := net.Size()
				if !c.repeats && !overwritten && (added != differing(text, original) || removed != differing(original, text)) {
					t.Fatalf("seed %d: +%d -%d is not the least change:\n%s", seed, added, removed, net.Patch("f"))
				}
			}
			if t.Logf("%d of %d composed", composed, runs); composed*100 < c.composed*runs {
				t.Errorf("want %d%% composed", c.composed)
			}
		})
	}
}
