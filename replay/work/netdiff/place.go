package netdiff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// telling is how many letters and digits two texts must share to be taken for one place in a file.
	telling = 12
	// longestOverlap bounds the search for partial overlaps, which can take quadratic time.
	longestOverlap = 16 << 10
	// mostRegions bounds it too, since an edit with no line numbers is compared with each.
	mostRegions = 128
)

func (k *knownText) placeByLine(h hunk) Break {
	var overlaps []overlap
	at, end := 0, h.line+countLines(h.old)
	for i, r := range k.regions {
		switch {
		case r.line+countLines(r.after) < h.line:
			at++
		case r.line <= h.line:
			overlaps = append(overlaps, overlap{i, -lineOffset(r.after, h.line-r.line)})
		case r.line <= end:
			overlaps = append(overlaps, overlap{i, lineOffset(h.old, r.line-h.line)})
		}
	}
	joined, fits := k.join(h, overlaps)
	if !fits || len(overlaps) == 0 && (k.whole || k.wrote(h.old)) {
		return Changed
	}
	k.replace(at, overlaps, joined, h)
	return 0
}

// wrote says whether earlier edits left this text. To meet it at other lines suggests that something else moved it.
func (k *knownText) wrote(text string) bool {
	return isTelling(text) && slices.ContainsFunc(k.regions, func(r region) bool {
		return r.edit < k.edits && strings.Contains(r.after, text) && !strings.Contains(r.before, text)
	})
}

func (k *knownText) placeByText(h hunk) Break {
	if h.old == "" && len(k.regions) > 0 || len(k.regions) >= mostRegions {
		return Unplaced
	}
	var overlaps []overlap
	at := len(k.regions)
	for i, r := range k.regions {
		// The hunks of one patch are apart.
		if r.edit == k.edits {
			continue
		}
		offsets := occurrences(r, h)
		if len(offsets) == 0 && !k.whole {
			if min(len(r.after), len(h.old)) > longestOverlap {
				return Unplaced
			}
			offsets = partialOverlaps(r, h)
		}
		switch {
		case len(offsets) > 1:
			return Unplaced
		case len(offsets) == 1:
			overlaps, at = append(overlaps, overlap{i, offsets[0]}), min(at, i)
		case k.whole:
			return Changed
		case removesAddedLine(r, h):
			return Unplaced
		}
	}
	slices.SortFunc(overlaps, func(a, b overlap) int { return cmp.Compare(a.offset, b.offset) })
	joined, fits := k.join(h, overlaps)
	if !fits {
		return Unplaced
	}
	inside := len(overlaps) == 1 && overlaps[0].offset <= 0 && overlaps[0].offset+len(k.regions[at].after) >= len(h.old)
	k.unnumbered = k.unnumbered || !inside
	k.replace(at, overlaps, joined, h)
	return 0
}

// occurrences finds the hunk inside the region. Two are enough to know that it is ambiguous.
func occurrences(r region, h hunk) (offsets []int) {
	for from := 0; len(offsets) < 2; from++ {
		i := strings.Index(r.after[from:], h.old)
		if i < 0 {
			break
		}
		if from += i; h.body == "" || from == 0 || r.after[from-1] == '\n' {
			offsets = append(offsets, -from)
		}
	}
	return offsets
}

// partialOverlaps finds where the hunk covers an end of the region, or all of it. Unchanged
// lines often repeat in a file, so the two must share some of what one of them changes.
func partialOverlaps(r region, h hunk) (offsets []int) {
	if !isTelling(r.after) {
		return nil
	}
	written, replaced := changedSpan(r.after, r.before), changedSpan(h.old, h.new)
	for offset := 1 - len(r.after); offset < len(h.old) && len(offsets) < 2; offset++ {
		from, until := max(offset, 0), min(offset+len(r.after), len(h.old))
		if r.after[from-offset] != h.old[from] || !agree(r.after, offset, h.old) || !isTelling(h.old[from:until]) {
			continue
		}
		if written.meets(from-offset, until-offset) || replaced.meets(from, until) {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

type span struct{ from, until int }

func (s span) meets(from, until int) bool { return s.from < until && from < s.until }

// changedSpan is text without what it starts and ends with in common with other.
func changedSpan(text, other string) span {
	start, end, most := 0, 0, min(len(text), len(other))
	for start < most && text[start] == other[start] {
		start++
	}
	for start+end < most && text[len(text)-1-end] == other[len(other)-1-end] {
		end++
	}
	return span{start, len(text) - end}
}

// removesAddedLine says whether the hunk takes out a line like one that edits put in the region.
func removesAddedLine(r region, h hunk) bool {
	for line := range strings.Lines(h.old) {
		line = strings.TrimSpace(line)
		if isTelling(line) && strings.Contains(r.after, line) && !strings.Contains(r.before, line) && !strings.Contains(h.new, line) {
			return true
		}
	}
	return false
}

func isTelling(text string) bool {
	count := 0
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			if count++; count == telling {
				return true
			}
		}
	}
	return false
}
