package redact

import (
	"context"
	"fmt"
	"slices"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// Options adds to what is hidden.
type Options struct {
	// Hide is the owner's extra words. They match in any case, inside other words too.
	Hide []string
	// Home is this machine's home folder.
	Home string
	// Parent is the session that started this one, if any. Its secrets are hidden here too.
	Parent *replay.Transcript
}

// Finding is one thing that a snapshot hides.
type Finding struct {
	// Rule is readable, as in "Anthropic API key".
	Rule string
	// Hint is safe to show the owner: the length, and at most four characters.
	Hint string
	// Count is the number of places where it was hidden. One of the owner's words
	// is listed even with none, since it may be mistyped.
	Count int
}

const (
	homeRule = "Home folder"
	wordRule = "Word to hide"
)

// CountSecrets counts what was hidden, other than home folders.
func CountSecrets(findings []Finding) (secrets int) {
	for _, f := range findings {
		if f.Count > 0 && f.Rule != homeRule {
			secrets++
		}
	}
	return secrets
}

// Snapshot is excerpt.Select followed by redaction. It looks for secrets in the whole
// transcript, since what is left out may be all that gives one away. It never
// changes t, and on any error it returns nothing.
func Snapshot(ctx context.Context, t *replay.Transcript, s excerpt.Selection, o Options) (*replay.Transcript, []Finding, error) {
	snapshot, err := excerpt.Select(t, s)
	if err != nil {
		return nil, nil, err
	}
	whole := snapshot
	if s != excerpt.Everything {
		if whole, err = excerpt.Select(t, excerpt.Everything); err != nil {
			return nil, nil, err
		}
	}
	texts := append(textsOf(whole), textsOf(leftovers(t))...)
	if o.Parent != nil {
		parent, err := excerpt.Select(o.Parent, excerpt.Everything)
		if err != nil {
			return nil, nil, err
		}
		texts = slices.Concat(texts, textsOf(parent), textsOf(leftovers(o.Parent)))
	}
	found, err := scan(ctx, texts)
	if err != nil {
		return nil, nil, fmt.Errorf("looking for secrets: %w", err)
	}
	findings, err := newHider(found, o).hideIn(ctx, fieldsOf(snapshot))
	if err != nil {
		return nil, nil, fmt.Errorf("hiding secrets: %w", err)
	}
	return snapshot, findings, nil
}

// leftovers lists the events whose text no selection holds: raw records, and
// whatever was later replaced.
func leftovers(t *replay.Transcript) []*replay.Event {
	var events []*replay.Event
	replaced := map[string]bool{}
	for i := len(t.Events) - 1; i >= 0; i-- {
		e := &t.Events[i]
		if e.Raw() || replaced[e.ID] && e.Join != replay.Append {
			events = append(events, e)
		}
		if e.Join == replay.Replace && e.ID != "" {
			replaced[e.ID] = true
		}
	}
	for _, subagent := range t.Subagents {
		events = append(events, leftovers(subagent)...)
	}
	return events
}
