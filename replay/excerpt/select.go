package excerpt

import (
	"cmp"
	"maps"
	"slices"

	"turnfold/replay"
)

// Report says what an excerpt left out, and how to take the same turns again.
type Report struct {
	// Total is the number of the session's last turn.
	Total int
	// Rewound counts the rewound turns that the range would otherwise hold.
	Rewound int
	// Doubtful counts those in the range that may have been rewound, whether they were kept or not.
	Doubtful int
	Pin      Pin
	// Outputs lists the calls that Selection.Outputs names, in order.
	Outputs []Output
	// Numbered lists the session's numbered turns, whether they were chosen or not.
	Numbered []Choice
}

// Choice is a turn that can be chosen by its number.
type Choice struct {
	replay.Outline
	Chosen bool
}

// Take chooses part of a session, and reads little of it. Played, the excerpt gives the chosen turns with
// their ids, numbers, states, notices and seam counts. It has no turns if all that were chosen are withdrawn.
func Take(session *replay.Played, s Selection) (*Excerpt, error) {
	var err error
	if s.Content, err = ParseContent(string(cmp.Or(s.Content, Work))); err != nil {
		return nil, err
	}
	if err := s.Turns.check(); err != nil {
		return nil, err
	}
	if s.KeepRewound {
		s.KeepDoubtful = false // it adds nothing, and Everything is told by comparing
	}
	pin, err := s.Pin.read(s.Turns)
	if err != nil {
		return nil, err
	}
	c := newCut(s, session, pin)
	if err := cmp.Or(c.checkRuns(), c.findOutputs()); err != nil {
		return nil, err
	}
	return c.excerpt(), nil
}

// cut applies a selection to one session.
type cut struct {
	Selection
	played *replay.Played
	pin    pinned
	// inRange marks turns by position, and chosen those of them that are not withdrawn.
	inRange, chosen []bool
	// nested says that the session is a subagent of the excerpt.
	nested bool
	// summaries says that compactions may keep their text.
	summaries bool
	// badTitles holds the hashes of titles that must not be shown.
	badTitles map[string]bool
	// outputs holds the calls whose output is added, by the position of their first event.
	outputs map[int]Output
}

func newCut(s Selection, played *replay.Played, pin pinned) *cut {
	c := &cut{Selection: s, played: played, pin: pin, summaries: s.Turns.every()}
	c.inRange, c.chosen = c.turnsInRange(), make([]bool, len(played.Turns))
	for n, turn := range played.Turns {
		c.chosen[n] = c.inRange[n] && !c.withdrawn(turn)
		// If it was a resume after all, a later summary retells the turn.
		c.summaries = c.summaries && (c.chosen[n] || !turn.Doubtful)
	}
	c.badTitles = c.withdrawnTitles()
	return c
}

func (c *cut) report(title string) Report {
	r := Report{Total: c.played.TurnsBefore + c.played.Summary.Turns, Pin: c.newPin(title)}
	for n, turn := range c.played.Turns {
		switch {
		case !c.inRange[n]:
		case turn.Abandoned && !c.chosen[n]:
			r.Rewound++
		case turn.Doubtful && !turn.Abandoned:
			r.Doubtful++
		}
		if turn.Counts() && !c.withdrawn(turn) {
			r.Numbered = append(r.Numbered, Choice{turn.Outline(), c.chosen[n]})
		}
	}
	for _, seq := range slices.Sorted(maps.Keys(c.outputs)) {
		r.Outputs = append(r.Outputs, c.outputs[seq])
	}
	return r
}

// event returns a copy of the session's event at seq.
func (c *cut) event(seq int) replay.Event { return *c.played.Events.At(seq) }

func (c *cut) endsEarly() bool { return !c.Turns.every() && !c.has(len(c.chosen)-1) }

// has says whether the turn at position n, which may be -1, was chosen.
func (c *cut) has(n int) bool { return n >= 0 && c.chosen[n] }

// pays says whether the tokens that were spent in the turn at position n count.
func (c *cut) pays(n int) bool {
	if n < 0 {
		return c.Turns.First <= 1
	}
	return c.Turns.every() || c.chosen[n] && !c.played.Turns[n].Abandoned
}
