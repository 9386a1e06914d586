package netdiff

import (
	"slices"
	"strings"

	"turnfold/replay"
)

// region is a stretch of a file that edits have shown: as it first was, and as it is now.
type region struct {
	before, after string
	// line is where after starts in the file as it is now.
	line int
	// body is the hunk that made the region, for as long as no other has touched it.
	body string
	// edit counts the diffs up to the one that first showed it.
	edit int
}

// knownText is all that is known of a file. What lies between its regions has not changed.
type knownText struct {
	regions []region
	// whole says that the only region is all of the file.
	whole bool
	// unnumbered says that the regions' lines and order are unknown.
	unnumbered bool
	edits      int
}

// overlap places a region's present text at an offset from the start of a hunk's old text.
type overlap struct{ region, offset int }

// apply leaves k unusable if it returns a Break.
func (k *knownText) apply(diff replay.Diff) Break {
	k.edits++
	hunks := hunksOf(diff)
	switch {
	case diff.Whole && diff.Patch == "":
		return k.write(diff.Old, diff.New)
	case len(hunks) == 1 && hunks[0].line == 1 && hunks[0].old == "":
		return k.write("", hunks[0].new)
	case len(hunks) == 0:
		return Unplaced
	}
	for _, h := range hunks {
		k.allowForLastNewline(&h)
		place := k.placeByText
		if h.line > 0 && !k.unnumbered {
			place = k.placeByLine
		}
		if reason := place(h); reason != 0 {
			return reason
		}
	}
	return 0
}

// write replaces all of the file. Old is what it held, if that is known.
func (k *knownText) write(old, text string) Break {
	switch {
	case len(k.regions) == 0:
		k.regions = []region{{before: old, after: text, line: 1}}
	case k.whole && k.regions[0].before == "" && k.regions[0].after == "":
		// It was removed, and nothing says what it held.
		return Overwritten
	case k.whole && (old == "" || old == k.regions[0].after):
		k.regions[0].after = text
	case k.whole:
		return Changed
	case old == "" || k.unnumbered:
		return Overwritten
	default:
		if k.placeByLine(hunk{old: old, new: text, line: 1}) != 0 || len(k.regions) > 1 || k.regions[0].after != text {
			return Changed
		}
	}
	k.whole = true
	return 0
}

// allowForLastNewline serves the tools whose hunks never say that a file lacks one, or show it as an empty line.
func (k *knownText) allowForLastNewline(h *hunk) {
	if !k.whole || h.body == "" || !strings.HasSuffix(h.old, "\n") {
		return
	}
	switch text := k.regions[0].after; {
	case !strings.HasSuffix(text+"\n", h.old) || strings.Contains(text, h.old):
	case strings.HasSuffix(text, "\n") && strings.HasSuffix(h.body, "\n \n"):
		h.old, h.new = strings.TrimSuffix(h.old, "\n"), strings.TrimSuffix(h.new, "\n")
	default:
		k.regions[0].after = terminated(text)
	}
}

// join applies a hunk, and makes one region of it and those that it overlaps, which are in the order of their offsets.
func (k *knownText) join(h hunk, overlaps []overlap) (joined region, fits bool) {
	if len(overlaps) == 0 {
		return region{before: h.old, after: h.new, line: h.line, body: h.body, edit: k.edits}, true
	}
	var before strings.Builder
	var head, tail string
	end := min(overlaps[0].offset, 0)
	for _, o := range overlaps {
		r := k.regions[o.region]
		if o.offset < end || !agree(r.after, o.offset, h.old) {
			return region{}, false
		}
		if o.offset < 0 {
			head = r.after[:-o.offset]
		} else {
			before.WriteString(h.old[end:o.offset])
		}
		before.WriteString(r.before)
		if end = o.offset + len(r.after); end > len(h.old) {
			tail = r.after[len(h.old)-o.offset:]
		}
	}
	before.WriteString(h.old[min(end, len(h.old)):])
	first := k.regions[overlaps[0].region]
	joined = region{before: before.String(), after: head + h.new + tail, edit: first.edit}
	joined.line = first.line - strings.Count(h.old[:max(overlaps[0].offset, 0)], "\n")
	return joined, !k.whole || joined.before == first.before
}

// agree says whether text, put at an offset from old, touches it and matches it where they overlap.
func agree(text string, offset int, old string) bool {
	from, until := max(offset, 0), min(offset+len(text), len(old))
	return from <= until && text[from-offset:until-offset] == old[from:until]
}

// replace puts the region that a hunk made at a position, in place of those that it overlapped.
func (k *knownText) replace(at int, overlaps []overlap, joined region, h hunk) {
	for i := at; i < len(k.regions); i++ {
		k.regions[i].line += countLines(h.new) - countLines(h.old)
	}
	for _, o := range slices.SortedFunc(slices.Values(overlaps), func(a, b overlap) int { return b.region - a.region }) {
		k.regions = slices.Delete(k.regions, o.region, o.region+1)
	}
	k.regions = slices.Insert(k.regions, at, joined)
}
