package replay

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var hunkHeader = regexp.MustCompile(`(?m)^@@ .*$`)

// Unified returns the change as unified hunks without file headers.
func (d Diff) Unified() string {
	if d.Patch != "" {
		return d.Patch
	}
	before, after := terminated(d.Old), terminated(d.New)
	patch, err := udiff.ToUnified("a", "b", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil {
		return ""
	}
	patch = strings.TrimPrefix(patch, "--- a\n+++ b\n")
	if !d.Whole {
		return hunkHeader.ReplaceAllString(patch, "@@")
	}
	return patch
}

// Size counts the lines added and removed.
func (d Diff) Size() (added, removed int) {
	if d.Patch == "" && d.Old == "" {
		return strings.Count(terminated(d.New), "\n"), 0
	}
	for line := range strings.Lines(d.Unified()) {
		switch line[0] {
		case '+':
			added++
		case '-':
			removed++
		}
	}
	return added, removed
}

func terminated(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
