package excerpt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"turnfold/replay"
)

// Select returns a new transcript with only what was chosen. Played, it gives
// the chosen turns with their ids, states, notices and seam counts. It shares
// memory with t, which it never changes.
func Select(t *replay.Transcript, s Selection) (*replay.Transcript, error) {
	played := t.Play()
	var err error
	if s.Content, err = ParseContent(string(cmp.Or(s.Content, Work))); err != nil {
		return nil, err
	}
	if err := s.Turns.check(); err != nil {
		return nil, err
	}
	chosen := chooseTurns(played.Turns, s)
	if !s.Turns.every() && !slices.Contains(chosen, true) {
		return nil, fmt.Errorf("there is no turn %d: the session has %s", s.Turns.First, english.Plural(played.Summary.Turns, "turn", ""))
	}
	c := &cut{Selection: s, source: t, played: played, chosen: chosen, summaries: s.Turns.every()}
	selected := c.transcript()
	if s != Everything {
		selected.Parent, selected.CallID = "", ""
	}
	return selected, nil
}

// chooseTurns marks turns by position. Local and rewound turns have no number,
// so a range holds those that lie between its ends, or were typed during its last turn.
func chooseTurns(turns []*replay.Turn, s Selection) []bool {
	chosen := make([]bool, len(turns))
	from, to := len(turns), 0
	for _, turn := range turns {
		if turn.Counts() && turn.Number() >= s.Turns.First {
			from = min(from, turn.N)
		}
		if turn.Counts() && turn.Number() <= s.Turns.Last || turn.N == to && turn.Aside && !turn.Rejected {
			to = turn.N + 1
		}
	}
	for _, turn := range turns {
		inRange := s.Turns.every() || turn.N >= from && (s.Turns.Last == 0 || turn.N < to)
		chosen[turn.N] = inRange && (s.KeepRewound || !turn.Abandoned)
	}
	return chosen
}

// cut applies a selection to one session.
type cut struct {
	Selection
	source *replay.Transcript
	played *replay.Played
	chosen []bool
	// summaries says that compactions may keep their text.
	summaries bool
	// parts holds, by position, what stands in for the events of the chosen steps.
	parts map[int]part
}

func (c *cut) transcript() *replay.Transcript {
	subagents, spent := c.subagents()
	c.joinSteps()
	selected := &replay.Transcript{Head: c.source.Head, Events: c.events(), Subagents: subagents}
	selected.Events = append(selected.Events, spent...)
	if c.Selection != Everything {
		selected.Leaf = ""
		selected.UpdatedAt = c.updatedAt(selected.Events)
	}
	return selected
}

// updatedAt keeps the session as live as it was, unless a range ends before it does.
func (c *cut) updatedAt(events []replay.Event) int64 {
	var newest int64
	if !c.Turns.every() && !c.chosen[len(c.chosen)-1] {
		for i := range events {
			newest = max(newest, events[i].At)
		}
	}
	return cmp.Or(newest, c.played.UpdatedAt)
}

// has says whether the turn at position n, which may be -1, was chosen.
func (c *cut) has(n int) bool { return n >= 0 && c.chosen[n] }

// pays says whether the tokens that were spent in the turn at position n count.
func (c *cut) pays(n int) bool {
	if n < 0 {
		return c.Turns.First <= 1
	}
	return c.Turns.every() || c.chosen[n] && !c.played.Turns[n].Abandoned
}
