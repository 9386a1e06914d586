package excerpt

import (
	"slices"

	"turnfold/replay"
)

// subagents returns those that the selection holds, and those that it pays for and does not show, since totals include subagents.
func (c *cut) subagents() (shown []*Excerpt, paidFor []*replay.Played) {
	if c.Turns.every() && c.Content != All {
		return nil, c.played.Subagents
	}
	allTurns := c.Turns.every() && !slices.Contains(c.chosen, false)
	behind := make([][]int, len(c.played.Subagents))
	if !allTurns && len(behind) > 0 {
		behind = turnsBehind(c.played)
	}
	for i, turns := range behind {
		// One that no call claims may have been started by any turn.
		// One that a turn outside the selection also drove holds that turn's work.
		inside := allTurns || len(turns) > 0 && !slices.ContainsFunc(turns, func(n int) bool { return !c.has(n) })
		switch subagent := c.played.Subagents[i]; {
		case c.Content == All && inside:
			s := Selection{Content: All, KeepRewound: c.KeepRewound, KeepDoubtful: c.KeepDoubtful, FinishedOnly: c.FinishedOnly}
			inner := newCut(s, subagent, pinned{})
			inner.nested, inner.summaries = true, inner.summaries && c.summaries
			shown = append(shown, inner.excerpt())
		case c.Turns.every() || len(turns) > 0 && c.pays(turns[0]):
			paidFor = append(paidFor, subagent)
		}
	}
	return shown, paidFor
}

func writeSpent(w *turnWriter, subagent *replay.Played) {
	for _, e := range subagent.Events.OfKind(replay.Spent) {
		if e.Usage != nil {
			usage := *e.Usage
			usage.Delegated = true
			w.add(replay.Event{Kind: e.Kind, ID: e.ID, At: e.At, Usage: &usage})
		}
	}
	for _, inner := range subagent.Subagents {
		writeSpent(w, inner)
	}
}

// turnsBehind lists, for each subagent, the turns whose calls started or resumed
// it, directly or through other subagents.
func turnsBehind(session *replay.Played) [][]int {
	index := session.IndexSubagents()
	startedIn := func(caller *replay.Played, turns ...*replay.Turn) (started []int) {
		for _, turn := range turns {
			for i := range turn.Steps {
				if turn.Steps[i].Kind == replay.Call {
					started = append(started, index.StartedBy(new(caller.Events.Content(&turn.Steps[i])))...)
				}
			}
		}
		return started
	}
	behind, children := make([][]int, len(session.Subagents)), make([][]int, len(session.Subagents))
	for i, subagent := range session.Subagents {
		children[i] = startedIn(subagent, subagent.Turns...)
	}
	for n, turn := range session.Turns {
		for reached := startedIn(session, turn); len(reached) > 0; reached = reached[1:] {
			if i := reached[0]; len(behind[i]) == 0 || behind[i][len(behind[i])-1] != n {
				behind[i], reached = append(behind[i], n), append(reached, children[i]...)
			}
		}
	}
	return behind
}
