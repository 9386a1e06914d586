package views

import (
	"strings"

	"turnfold/replay"
	"turnfold/store/search/words"
	"turnfold/views/markup"
)

const (
	// linesAroundHit is how much is shown on each side of a search hit that lies too far down to show all before it.
	linesAroundHit = 30
	// A huge output is searched a piece at a time, so that it is not copied whole. A phrase fits in the overlap.
	soughtPiece   = 1 << 20
	soughtOverlap = 8 << 10
)

// soughtIn returns where the phrase that a search led to starts in a step's text, or -1.
func (s *Renderer) soughtIn(p Place, text func() string) int {
	term, isTerm := words.NewTerm(s.Sought, false)
	if !isTerm || !s.focused(p) {
		return -1
	}
	var folded words.Text
	whole := text()
	for from := 0; from < len(whole); {
		_, next := words.CutAfter(whole[from:], soughtPiece)
		end, _ := words.CutAfter(whole[from:], next+soughtOverlap)
		piece := whole[from : from+end]
		folded.Reset(piece)
		if spans := words.Unfold(piece, folded.Find(term, 1)); len(spans) > 0 {
			return from + spans[0].Start
		}
		from += next
	}
	// It may start inside an identifier.
	return strings.Index(whole, s.Sought)
}

// cutAround keeps the first lines of a text, and those around a place far down.
func cutAround(text string, head, at int) excerpt {
	end := prefixLength(text, head)
	from := max(end, startOfLast(text[:at], linesAroundHit))
	until := at + prefixLength(text[at:], linesAroundHit)
	return excerpt{head: text[:end], middle: text[end:from], tail: text[from:until], rest: text[until:]}
}

// startOfLast returns where a text's last lines start.
func startOfLast(text string, lines int) int {
	start := len(text)
	for range lines {
		start = strings.LastIndexByte(text[:max(start-1, 0)], '\n') + 1
	}
	return max(start, replay.RuneStart(text, len(text)-lines*bytesPerLine))
}

// soughtLine is soughtIn for a listing.
func (s *Renderer) soughtLine(p Place, lines []markup.Line) int {
	var joined strings.Builder
	at := s.soughtIn(p, func() string {
		for _, line := range lines {
			joined.WriteString(line.Text + "\n")
		}
		return joined.String()
	})
	if at < 0 {
		return -1
	}
	return strings.Count(joined.String()[:at], "\n")
}
