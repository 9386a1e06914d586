package excerpt

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"turnfold/replay"
)

// Pin ties a range to the turns that it meant when it was chosen, since a rewind gives their
// numbers to others. It is text to store with a link, and holds only hashes.
type Pin string

// pinned is a Pin that has been read. Its text is "RANGE:TITLE:TURN,TURN".
type pinned struct {
	title string
	// turns lists the chosen ones. Of an open run it has only the first, and that comes last.
	turns []string
}

func hash(text string) string { return strconv.FormatUint(replay.KeyOf(text), 36) }

// turnKey covers the opener's text, since an id that comes from a position can pass to another turn.
func turnKey(turn *replay.Turn) string {
	return hash(turn.ID + " " + strconv.FormatUint(turn.Mark, 36))
}

func (p Pin) read(r Range) (pinned, error) {
	if p == "" {
		return pinned{}, nil
	}
	parts := strings.Split(string(p), ":")
	switch {
	case len(parts) != 3:
		return pinned{}, errors.New("the record of which turns were chosen is damaged")
	case parts[0] != r.String():
		return pinned{}, nil
	}
	return pinned{title: parts[1], turns: strings.Split(parts[2], ",")}, nil
}

// pinnedTurns marks the pinned turns that are still there. An open range goes on from its first turn
// or, if that is withdrawn, from the next one that is written with a number in the range.
func (c *cut) pinnedTurns() []bool {
	keys := map[string]bool{}
	for _, key := range c.pin.turns {
		keys[key] = true
	}
	inRange := make([]bool, len(c.played.Turns))
	begun, onward, standing, last := false, false, 0, c.lastRun()
	for n, turn := range c.played.Turns {
		// Doubtful turns have numbers, but the next turn may have taken their place.
		stands := turn.Counts() && !c.withdrawn(turn)
		if stands {
			standing++
		}
		replaces := begun && stands && standing >= last.First
		inRange[n] = onward || replaces || keys[turnKey(turn)]
		begun = begun || last.Last == 0 && turnKey(turn) == c.pin.turns[len(c.pin.turns)-1]
		onward = onward || begun && inRange[n] && !c.withdrawn(turn)
	}
	return inRange
}

func (c *cut) newPin(title string) Pin {
	next := c.pin
	if c.Title == "" || next.title == "" {
		next.title = hash(title)
	}
	if len(next.turns) == 0 && !c.Turns.every() {
		next.turns = c.turnsToPin()
	}
	return Pin(c.Turns.String() + ":" + next.title + ":" + strings.Join(next.turns, ","))
}

func (c *cut) turnsToPin() (keys []string) {
	open := len(c.chosen)
	if last := c.lastRun(); last.Last == 0 {
		open = slices.Index(numberedTurns(c.played.Turns, last), true)
	}
	for n, turn := range c.played.Turns[:open] {
		if c.chosen[n] {
			keys = append(keys, turnKey(turn))
		}
	}
	if first := slices.Index(c.chosen[open:], true); first >= 0 {
		return append(keys, turnKey(c.played.Turns[open+first]))
	}
	if len(keys) > 0 && open < len(c.chosen) {
		// The open run holds only doubtful turns, and still marks where later ones may enter.
		return append(keys, turnKey(c.played.Turns[open]))
	}
	return keys
}
