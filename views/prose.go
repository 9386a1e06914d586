package views

import (
	"strings"

	"turnfold/replay"
)

// How much prose is drawn at once, in bytes of Markdown. As HTML it can be five times that.
const (
	// proseShown is how much of one text stands before the link to the rest, unless that would hide only proseSlack.
	proseShown = 24 << 10
	proseSlack = 4 << 10
	// After prosePerResponse, a message longer than shortProse waits until the reader nears it.
	prosePerResponse = 64 << 10
	shortProse       = 1 << 10
)

// cutProse splits a long text between blocks, or else lines, if it can.
func (s *Renderer) cutProse(p Place, text string) (head, rest string) {
	if len(text) <= proseShown+proseSlack || s.showsAll(p) {
		return text, ""
	}
	end := replay.RuneStart(text, proseShown)
	for _, gap := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:end], gap); at > end-proseSlack {
			end = at
			break
		}
	}
	return text[:end], text[end:]
}

// showsAll says that a step is not cut short: it was asked for, a link led to it, or it is in an export.
func (s *Renderer) showsAll(p Place) bool { return !s.served() || s.Whole || s.focused(p) }

// startTurn makes room for a turn that a page can open on.
func (s *Renderer) startTurn(turn *replay.Turn) {
	if turn.N == s.Session.AllTurns-1 || s.Focus.Turn != nil && s.Focus.Turn.ID == turn.ID {
		s.proseDrawn = 0
	}
}

// takeRoom counts a step's text as drawn, or says that the response is too full for it.
func (s *Renderer) takeRoom(p Place, text string) bool {
	if len(text) <= shortProse || s.showsAll(p) {
		return true
	}
	if s.proseDrawn >= prosePerResponse {
		return false
	}
	s.proseDrawn += min(len(text), proseShown)
	return true
}
