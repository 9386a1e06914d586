package excerpt

import (
	"cmp"
	"context"
	"iter"

	"turnfold/replay"
)

// Excerpt is the chosen part of a session. It holds no text: its events are made afresh for each reading.
type Excerpt struct {
	Subagents []*Excerpt
	// CountsSkipped ends it with an empty event for each record that could not be read.
	CountsSkipped bool

	cut *cut
	// paidFor lists the subagents that it counts the tokens of and does not show.
	paidFor []*replay.Played
	// outline is nil until the events have been read to their end.
	outline *outline
}

// outline is what the head and the report need to know of an excerpt's events.
type outline struct {
	title  string
	newest int64
	// outputs holds the positions of the added outputs.
	outputs []int
}

func (c *cut) excerpt() *Excerpt {
	x := &Excerpt{cut: c}
	x.Subagents, x.paidFor = c.subagents()
	return x
}

// Source is the whole session.
func (x *Excerpt) Source() *replay.Played { return x.cut.played }

// Whole says that it leaves out raw records alone.
func (x *Excerpt) Whole() bool { return x.cut.Selection == Everything }

// Events makes the events in order. Each is the caller's own, but what it points to is shared with the source.
func (x *Excerpt) Events() iter.Seq[*replay.Event] {
	return func(yield func(*replay.Event) bool) {
		var seen outline
		titles := replay.NewBuilder(nil)
		w := newTurnWriter(x.cut.played.Turns, x.cut.chosen, func(e *replay.Event) bool {
			if seen.newest = max(seen.newest, e.At); givesTitle(e.Kind) {
				titles.Add(e)
			}
			return yield(e)
		})
		seen.outputs = x.cut.writeTurns(w)
		for _, subagent := range x.paidFor {
			writeSpent(w, subagent)
		}
		if x.CountsSkipped {
			for _, e := range x.cut.played.Events.OfKind(replay.Damaged, replay.Unknown) {
				w.add(replay.Event{Kind: e.Kind, Count: e.Count})
			}
		}
		if seen.title = titles.Summary.Title; !w.stopped {
			x.outline = &seen
		}
	}
}

func (x *Excerpt) outlined() *outline {
	if x.outline == nil {
		for range x.Events() { //nolint:revive // reading them sets it
		}
	}
	return x.outline
}

// Report is quick once the events have been read.
func (x *Excerpt) Report() Report { return x.cut.report(x.outlined().title) }

// Head is quick once the events have been read.
func (x *Excerpt) Head() replay.Head {
	c, head := x.cut, x.cut.played.Recorded
	// It can name whom the chat was with.
	head.ResumeID = ""
	if x.Whole() {
		return head
	}
	if !c.nested {
		head.Parent, head.CallID = "", ""
	}
	seen := x.outlined()
	head.Leaf, head.Sharing = "", nil
	if c.From != "" || c.Note != "" || len(seen.outputs) > 0 {
		head.Sharing = &replay.Sharing{From: c.From, Note: c.Note, Outputs: seen.outputs}
	}
	// The session stays as live as it was, unless a range ends before it does.
	if head.UpdatedAt = c.played.UpdatedAt; c.endsEarly() {
		head.UpdatedAt, head.Activity = cmp.Or(seen.newest, head.UpdatedAt), ""
	}
	return head
}

// Record writes the excerpt as it is, secrets included, on a new tape for it and for each subagent.
func (x *Excerpt) Record(ctx context.Context, newTape func() replay.Tape) (*replay.Played, error) {
	tape, player := newTape(), replay.NewPlayer(replay.InFull)
	for e := range x.Events() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tape.Add(e)
		player.Add(e)
	}
	var subagents []*replay.Played
	for _, inner := range x.Subagents {
		subagent, err := inner.Record(ctx, newTape)
		if err != nil {
			return nil, err
		}
		subagents = append(subagents, subagent)
	}
	if err := cmp.Or(x.Source().Err(), tape.Err()); err != nil {
		return nil, err
	}
	return player.Finish(x.Head(), tape, subagents), nil
}
