package redact

import (
	"context"
	"fmt"
	"reflect"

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
	Parent *replay.Transcript
	// Elsewhere is the events that only other versions of the session have. Their secrets are hidden too.
	Elsewhere []replay.Event
}

// Result is a snapshot, and what its owner should know before sharing it.
// All but the Snapshot is for the owner alone.
type Result struct {
	Snapshot *replay.Transcript
	excerpt.Report
	// Findings lists what is hidden, and what Options.Show keeps in view, in order of first appearance.
	Findings []Finding
	// Private lists what is not hidden and may be private. Each Text can be added to Options.Hide.
	Private []Finding
	// Unmatched lists the words to hide that are nowhere in the excerpt, and so may be mistyped.
	Unmatched []string
}

// Prepare takes an excerpt and redacts it. It looks for secrets in the whole
// transcript, since what is left out may be all that gives one away. It never
// changes t, and on any error it returns nothing.
func Prepare(ctx context.Context, t *replay.Transcript, s excerpt.Selection, o Options) (*Result, error) {
	snapshot, report, err := excerpt.Take(t, s)
	if err != nil {
		return nil, err
	}
	shared := walker{detach: true}
	shared.transcript(snapshot, -1)
	var rest walker
	if err := rest.addSession(t, s != excerpt.Everything); err != nil {
		return nil, err
	}
	if o.Parent != nil {
		if err := rest.addSession(o.Parent, true); err != nil {
			return nil, err
		}
	}
	if len(o.Elsewhere) > 0 {
		rest.addVersion(o.Elsewhere, callsIn(t))
	}
	h, err := newHider(ctx, shared.fields, rest.fields, o)
	if err != nil {
		return nil, fmt.Errorf("looking for secrets: %w", err)
	}
	result := &Result{Snapshot: snapshot, Report: report}
	if err := h.hide(ctx, shared.fields, result); err != nil {
		return nil, fmt.Errorf("hiding secrets: %w", err)
	}
	result.placeInTurns()
	return result, nil
}

// addSession lists the texts of a session that no excerpt holds and, if asked, those that one could.
func (w *walker) addSession(t *replay.Transcript, shareable bool) error {
	w.addLeftovers(t)
	if !shareable {
		return nil
	}
	whole, err := excerpt.Select(t, excerpt.Everything)
	if err == nil {
		w.transcript(whole, -1)
	}
	return err
}

// addLeftovers lists the texts of raw records, and of whatever was later replaced.
func (w *walker) addLeftovers(t *replay.Transcript) {
	replaced := map[string]bool{}
	for i := len(t.Events) - 1; i >= 0; i-- {
		e := &t.Events[i]
		if e.Raw() || replaced[e.ID] && e.Join != replay.Append {
			w.walk(reflect.ValueOf(e).Elem(), field{nature: record})
		}
		if e.Join == replay.Replace && e.ID != "" {
			replaced[e.ID] = true
		}
	}
	for _, subagent := range t.Subagents {
		w.addLeftovers(subagent)
	}
}
