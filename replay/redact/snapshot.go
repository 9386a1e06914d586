package redact

import (
	"context"
	"fmt"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// Options changes what is hidden.
type Options struct {
	// Hide is the owner's extra words. They match however they are cased, accented, spaced
	// or marked up, and inside other words too.
	Hide []string
	// Show lists the IDs of findings that the owner says are harmless.
	Show []string
	// Home is this machine's home folder.
	Home string
	// Parent is the session that started this one, if any. Its secrets are hidden here too.
	Parent *replay.Played
	// Elsewhere is the events that only other versions of the session have. Their secrets are hidden too.
	Elsewhere []replay.Log
}

// Result is a snapshot, and what its owner should know before sharing it.
// All but the Snapshot is for the owner alone.
type Result struct {
	Snapshot *replay.Played
	excerpt.Report
	// Findings lists what is hidden, and what Options.Show keeps in view, in order of first appearance.
	Findings []Finding
	// Private lists what is not hidden and may be private. Each Text can be added to Options.Hide.
	Private []Finding
	// Unmatched lists the words to hide that are nowhere in the excerpt, and so may be mistyped.
	Unmatched []string
}

// Prepare writes a redacted copy of an excerpt on new tapes, and holds little text at a time. It first reads the
// whole session for secrets, since what is left out may be all that gives one away. On any error it returns nothing.
func Prepare(ctx context.Context, x *excerpt.Excerpt, o Options, newTape func() replay.Tape) (*Result, error) {
	h := newHider(o)
	if err := h.study(ctx, x, o); err != nil {
		return nil, fmt.Errorf("looking for secrets: %w", err)
	}
	result, err := h.hide(ctx, x, newTape)
	if err != nil {
		return nil, fmt.Errorf("hiding secrets: %w", err)
	}
	return result, nil
}
