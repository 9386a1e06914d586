package excerpt

import (
	"cmp"
	"slices"

	"turnfold/replay"
)

// withdrawnTitles holds the hashes of the titles that withdrawn turns gave, or may have given.
// Agents repeat a title, so each is judged by the turn that was current when it first came.
func (c *cut) withdrawnTitles() map[string]bool {
	withdrawn := map[string]bool{}
	// A title that a file gives before any turn was generated from the first prompt.
	first := slices.IndexFunc(c.played.Turns, func(turn *replay.Turn) bool { return !turn.Handled })
	for seq, e := range c.played.Events.OfKind(replay.About) {
		if e.Facts == nil || e.Facts.Title == "" {
			continue
		}
		n, title := c.played.TurnOf[seq], hash(replay.Label(e.Facts.Title))
		if n < 0 && e.Facts.TitleRank != replay.TitleChosen {
			n = first
		}
		if _, judged := withdrawn[title]; !judged {
			withdrawn[title] = n >= 0 && c.withdrawn(c.played.Turns[n])
		}
	}
	for _, turn := range c.played.Turns {
		if c.withdrawn(turn) {
			withdrawn[hash(turn.Label)] = true
		}
	}
	return withdrawn
}

// opening is what an excerpt says of itself before its first turn.
func (c *cut) opening() []replay.Event {
	facts := replay.Facts{TurnsBefore: c.turnsBefore()}
	if c.Title != "" && !c.badTitles[cmp.Or(c.pin.title, hash(c.Title))] {
		facts.Title, facts.TitleRank = c.Title, replay.TitleChosen
	}
	if facts == (replay.Facts{}) {
		return nil
	}
	return []replay.Event{{Kind: replay.About, Facts: &facts}}
}

// about returns an About event without a title that must stay private.
func (c *cut) about(e replay.Event) replay.Event {
	if e.Facts == nil {
		return e
	}
	facts := *e.Facts
	if c.Title != "" || c.badTitles[hash(replay.Label(facts.Title))] {
		facts.Title, facts.TitleRank = "", 0
	}
	e.Facts, facts.TurnsBefore, facts.TurnsSkipped = &facts, 0, 0
	return e
}

func givesTitle(kind replay.Kind) bool {
	return isOpener(kind) || kind == replay.Rejection || kind == replay.About
}
