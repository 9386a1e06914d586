// Package netdiff composes a session's edits into one diff for each file. It knows of a
// file only what the edits show, and keeps apart those that it cannot prove to fit together.
package netdiff

import (
	"slices"

	"turnfold/replay"
)

// Break says why an edit could not be composed with those before it.
type Break int

// The breaks. The first part of a file has none.
const (
	// Changed means that the edit found other text than the earlier ones left.
	Changed Break = iota + 1
	// Unplaced means that the edit does not say where it was made, and may touch an earlier one.
	Unplaced
	// Overwritten means that the file was written whole, and that nothing says all that it held.
	Overwritten
)

// Part is the net diff of a run of edits.
type Part struct {
	// Diff always has a Patch, which is empty if the edits undid each other. It is
	// Whole if they wrote or removed all of the file.
	replay.Diff
	Break Break
	// Unordered says that the hunks have no line numbers, and may be in another order in the file.
	Unordered bool
}

// Net is what edits did to a file: one part, or several that apply in order.
type Net []Part

// Size counts the lines added and removed.
func (n Net) Size() (added, removed int) {
	for _, part := range n {
		a, r := part.Size()
		added, removed = added+a, removed+r
	}
	return added, removed
}

// Compose joins one file's diffs, which are in time order.
func Compose(diffs []replay.Diff) Net {
	var net Net
	var reason Break
	for diffs = sinceLastWrite(diffs); len(diffs) > 0; {
		known, taken, next := composeRun(diffs)
		part := Part{Break: reason}
		if taken > 1 || diffs[0].Whole && taken == 1 {
			part.Patch, part.Whole, part.Unordered = known.patch(), known.whole, known.unnumbered && len(known.regions) > 1
		} else {
			part.Patch, part.Whole = diffs[0].Unified(), known.whole
		}
		net, diffs, reason = append(net, part), diffs[max(taken, 1):], next
	}
	return net
}

// composeRun takes diffs until one does not fit.
func composeRun(diffs []replay.Diff) (known knownText, taken int, reason Break) {
	for i, diff := range diffs {
		attempt := known
		attempt.regions = slices.Clone(known.regions)
		if reason := attempt.apply(diff); reason != 0 {
			return known, i, reason
		}
		known = attempt
	}
	return known, len(diffs), 0
}

// sinceLastWrite drops what a later write made void. That is safe only for a file that began with a write too.
func sinceLastWrite(diffs []replay.Diff) []replay.Diff {
	if len(diffs) == 0 || !isWrite(diffs[0]) || diffs[0].New == "" {
		return diffs
	}
	for i, diff := range slices.Backward(diffs) {
		if isWrite(diff) {
			return diffs[i:]
		}
	}
	return diffs
}

func isWrite(diff replay.Diff) bool { return diff.Whole && diff.Patch == "" && diff.Old == "" }
