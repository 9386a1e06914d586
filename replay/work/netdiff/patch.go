package netdiff

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"turnfold/replay"
)

// patch writes the regions as unified hunks.
func (k *knownText) patch() string {
	var out strings.Builder
	shift := 0
	for _, r := range k.regions {
		for _, h := range r.hunks(k.unnumbered) {
			before, after := countLines(h.old), countLines(h.new)
			if line := r.line + h.line - 1; k.unnumbered {
				out.WriteString("@@\n")
			} else {
				fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(line-shift, before), lineRange(line, after))
			}
			out.WriteString(h.body)
			shift += after - before
		}
	}
	return out.String()
}

// hunks have lines that count from the region's start.
func (r region) hunks(fragment bool) []hunk {
	if r.body != "" {
		return []hunk{{old: r.before, new: r.after, line: 1, body: r.body}}
	}
	before, after := r.before, r.after
	if fragment {
		before, after = terminated(before), terminated(after)
	}
	patch, err := udiff.ToUnified("a", "b", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	if err != nil || patch == "" {
		return nil
	}
	return hunksOf(replay.Diff{Patch: strings.TrimPrefix(patch, "--- a\n+++ b\n")})
}

// lineRange numbers an empty range by the line before it.
func lineRange(start, count int) string {
	if count == 0 {
		start--
	}
	return fmt.Sprintf("%d,%d", start, count)
}

// Patch writes the parts with file headers, as git apply takes them where the hunks have line numbers.
func (n Net) Patch(path string) string {
	var out strings.Builder
	for _, part := range n {
		if part.Patch == "" {
			continue
		}
		from, to := patchName("a/", path), patchName("b/", path)
		header, _, _ := strings.Cut(part.Patch, "\n")
		switch {
		case part.Whole && strings.Contains(header, ",0 +"):
			from = "/dev/null"
		case part.Whole && strings.HasSuffix(header, " +0,0 @@"):
			to = "/dev/null"
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", from, to, terminated(part.Patch))
	}
	return out.String()
}

func patchName(side, path string) string {
	name := side + strings.TrimPrefix(path, "/")
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
