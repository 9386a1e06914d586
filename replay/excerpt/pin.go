package excerpt

import (
	"errors"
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
	// turns lists all of a closed range, or the first of an open one.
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
	begun, onward, standing := false, false, 0
	for n, turn := range c.played.Turns {
		// Doubtful turns have numbers, but the next turn may have taken their place.
		stands := turn.Counts() && !c.withdrawn(turn)
		if stands {
			standing++
		}
		replaces := begun && stands && standing >= c.Turns.First
		inRange[n] = onward || replaces || keys[turnKey(turn)]
		begun = begun || inRange[n] && c.Turns.Last == 0
		onward = onward || begun && inRange[n] && !c.withdrawn(turn)
	}
	return inRange
}

func (c *cut) newPin(selected *replay.Transcript) Pin {
	next := c.pin
	if c.Title == "" || next.title == "" {
		next.title = hash(titleOf(selected))
	}
	if len(next.turns) == 0 && !c.Turns.every() {
		for n, turn := range c.played.Turns {
			if c.chosen[n] {
				next.turns = append(next.turns, turnKey(turn))
			}
		}
		if c.Turns.Last == 0 {
			next.turns = next.turns[:min(1, len(next.turns))]
		}
	}
	return Pin(c.Turns.String() + ":" + next.title + ":" + strings.Join(next.turns, ","))
}
