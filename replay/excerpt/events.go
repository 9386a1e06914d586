package excerpt

import (
	"cmp"

	"turnfold/replay"
)

// writeTurns writes the chosen turns' events in their original order. It returns where the added outputs are.
func (c *cut) writeTurns(w *turnWriter) (outputs []int) {
	w.add(c.opening()...)
	var facts pendingFacts
	steps := c.newJoiner()
	for seq := 0; seq < c.played.Events.Len() && !w.stopped; seq++ {
		n := c.played.TurnOf[seq]
		switch c.played.Events.KindAt(seq) {
		case replay.Rewind:
			if e := c.event(seq); !e.Doubtful {
				w.rewound = true
			} else if c.KeepRewound {
				w.add(e)
			}
		case replay.Commands:
			if c.Selection == Everything {
				w.add(c.event(seq))
			}
		case replay.Spent:
			// A bill is for the whole session.
			if c.pays(n) && (c.Turns.every() || c.event(seq).Bill == nil) {
				w.addTo(n, c.event(seq))
			}
		case replay.About:
			if c.Turns.every() {
				w.addTo(n, c.about(c.event(seq)))
			} else {
				facts.note(c.event(seq).Facts)
			}
		default:
			p, kept := steps.take(seq)
			if !kept {
				p, kept = c.outsideSteps(seq)
			}
			if !kept {
				continue
			}
			w.add(facts.take(c.played.Dir)...)
			if c.write(w, n, p); p.added {
				outputs = append(outputs, w.written-1)
			}
		}
	}
	if !facts.taken {
		w.add(facts.take(c.played.Dir)...)
	}
	w.finish()
	return outputs
}

// outsideSteps returns what is kept of an event that no chosen step holds.
// Any kind that is not named here, raw records among them, is left out.
func (c *cut) outsideSteps(seq int) (_ part, kept bool) {
	kind, n := c.played.Events.KindAt(seq), c.played.TurnOf[seq]
	switch {
	case kind == replay.Note && n < 0 && c.Selection == Everything:
		return part{Event: c.event(seq)}, true
	case !c.has(n):
	case kind == replay.End && c.Content != All && c.played.Turns[n].EndSeq != seq:
		return part{Event: bare(c.event(seq))}, true
	case kind == replay.End:
		return part{Event: c.event(seq)}, true
	case kind == replay.Prompt && c.played.Turns[n].Opener == replay.ByNothing:
		// One with no text marks the start of a turn whose prompt was not recorded.
		e := c.event(seq)
		return part{Event: replay.Event{Kind: replay.Prompt, ID: e.ID, At: e.At}}, true
	case kind == replay.Rejection:
		e := c.event(seq)
		return part{Event: e}, e.Join != replay.Append
	}
	return part{}, false
}

func (c *cut) write(w *turnWriter, n int, p part) {
	if !w.opens(n) {
		w.addTo(n, p.Event)
	} else if turn := w.open(n, p.Event); turn.Command != "" && c.Selection != Everything {
		// A notice needs to know whether this one command was advertised.
		commands := replay.Event{Kind: replay.Commands, Join: replay.Replace}
		if turn.Listed {
			commands.Names = []string{turn.Command}
		}
		w.add(commands)
	}
	if p.until > p.At {
		// An empty last chunk keeps the time that the stream took.
		w.addTo(n, replay.Event{Kind: p.Kind, Join: replay.Append, Opener: p.Opener, At: p.until})
	}
}

// pendingFacts holds the branch and model until a chosen event runs under
// them, so that a range names none that only other turns used.
type pendingFacts struct {
	facts replay.Facts
	fresh bool
	taken bool
}

func (p *pendingFacts) note(facts *replay.Facts) {
	if facts != nil {
		p.facts.Branch, p.facts.Model = cmp.Or(facts.Branch, p.facts.Branch), cmp.Or(facts.Model, p.facts.Model)
		p.fresh = true
	}
}

func (p *pendingFacts) take(dir string) []replay.Event {
	if !p.fresh {
		return nil
	}
	facts := p.facts
	facts.Dir, p.fresh, p.taken = dir, false, true
	return []replay.Event{{Kind: replay.About, Facts: &facts}}
}
