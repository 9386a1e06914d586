package redact

import (
	"cmp"
	"context"
	"strconv"

	"turnfold/replay"
	"turnfold/replay/excerpt"
)

// copier is the second pass. It rewrites an excerpt a batch at a time, and reports on it.
type copier struct {
	*hider
	ctx     context.Context
	work    *pipeline
	newTape func() replay.Tape
	private *privateFinder
	// The rest belongs to the pipeline until that has ended.
	report  *report
	aliases map[string]string
}

// duplicate is the redacted copy of a session or a subagent, while it is written.
type duplicate struct {
	head      replay.Head
	tape      replay.Tape
	player    *replay.Player
	subagents []*duplicate
}

// outcome is what becomes of one field.
type outcome struct {
	all, hidden []span
	text        string
	private     []privateHit
}

func (h *hider) hide(ctx context.Context, x *excerpt.Excerpt, newTape func() replay.Tape) (*Result, error) {
	c := &copier{hider: h, newTape: newTape, private: h.newPrivateFinder(), report: newReport(h), aliases: map[string]string{}}
	c.work, c.ctx = newPipeline(ctx), ctx
	written := c.copy(x, -1)
	if err := cmp.Or(c.work.wait(), ctx.Err(), x.Source().Err()); err != nil {
		return nil, err
	}
	result := &Result{Report: x.Report(), Snapshot: written.finish()}
	if err := result.Snapshot.Err(); err != nil {
		return nil, err
	}
	c.report.fill(result)
	return result, nil
}

// copy takes the position of a subagent among the session's, or -1.
func (c *copier) copy(x *excerpt.Excerpt, subagent int) *duplicate {
	d := &duplicate{head: x.Head(), tape: c.newTape(), player: replay.NewPlayer(replay.InFull)}
	w := walker{detach: true}
	w.head(&d.head, field{subagent: subagent, event: -1})
	var events []*replay.Event
	var size load
	flush := func() {
		fields, batch := w.fields, events
		w.fields, events, size = make([]field, 0, len(fields)), nil, 0
		c.work.then(func() error { return c.write(d, fields, batch) })
	}
	seq := 0
	for e := range x.Events() {
		first := len(w.fields)
		w.event(e, field{subagent: subagent, event: seq})
		seq, events = seq+1, append(events, e)
		size.add(imageBytes(e))
		for _, f := range w.fields[first:] {
			size.add(len(*f.text))
		}
		if size.full() {
			flush()
		}
		if c.work.stopped() {
			return d
		}
	}
	flush()
	for i, inner := range x.Subagents {
		if subagent >= 0 {
			i = subagent
		}
		if !c.work.stopped() {
			d.subagents = append(d.subagents, c.copy(inner, i))
		}
	}
	return d
}

func imageBytes(e *replay.Event) (bytes int) {
	for _, image := range e.Images {
		bytes += len(image.Data)
	}
	return bytes
}

// write rewrites the fields of some events, and then records those.
func (c *copier) write(d *duplicate, fields []field, events []*replay.Event) error {
	outcomes := make([]outcome, len(fields))
	err := inParallel(c.ctx, len(fields), func(i int) {
		o := outcome{all: c.spansIn(c.ctx, fields[i]), text: *fields[i].text}
		o.hidden = c.merged(o.all, false)
		if !fields[i].identifier {
			o.text = rewrite(o.text, o.hidden)
			o.private = c.private.find(c.ctx, o.text)
		}
		outcomes[i] = o
	})
	// A search that was cut short may have missed a secret.
	if err := cmp.Or(err, c.ctx.Err()); err != nil {
		return err
	}
	for i, f := range fields {
		c.report.add(f, &outcomes[i])
		if f.identifier && len(outcomes[i].hidden) > 0 {
			outcomes[i].text = c.aliasOf(*f.text)
		}
		*f.text = outcomes[i].text
	}
	for _, e := range events {
		d.tape.Add(e)
		d.player.Add(e)
	}
	return d.tape.Err()
}

func (c *copier) aliasOf(id string) string {
	if c.aliases[id] == "" {
		c.aliases[id] = "redacted-" + strconv.Itoa(len(c.aliases)+1)
	}
	return c.aliases[id]
}

func (d *duplicate) finish() *replay.Played {
	var subagents []*replay.Played
	for _, subagent := range d.subagents {
		subagents = append(subagents, subagent.finish())
	}
	return d.player.Finish(d.head, d.tape, subagents)
}
