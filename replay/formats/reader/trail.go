package reader

import (
	"encoding/binary"
	"math"
	"strings"

	"turnfold/replay"
)

const markSize = 8 + 4

// Trail remembers which turn each record belongs to, so that a reader can
// recognise a repeat and follow a rewind. Turns count from 1, and 0 is what
// comes before the first.
type Trail struct {
	Openers []Opener
	Current int
	// Marks packs each name's hash with its turn, since it is saved with every append.
	Marks []byte

	turns map[uint64]int
}

// Opener is a turn's id, and the turn that it continues from.
type Opener struct {
	ID       string
	Previous int
}

// Open starts a turn.
func (t *Trail) Open(id string) {
	t.Openers = append(t.Openers, Opener{strings.Clone(id), t.Current})
	t.Current = len(t.Openers)
}

// Mark puts a name under the given turn.
func (t *Trail) Mark(name string, turn int) {
	key := replay.KeyOf(name)
	t.Marks = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(t.Marks, key), uint32(turn))
	if t.turns != nil {
		t.turns[key] = turn
	}
}

// Find returns the turn that a name was last marked under.
func (t *Trail) Find(name string) (turn int, found bool) {
	if t.turns == nil {
		t.turns = make(map[uint64]int, len(t.Marks)/markSize)
		for rest := t.Marks; len(rest) >= markSize; rest = rest[markSize:] {
			t.turns[binary.LittleEndian.Uint64(rest)] = int(binary.LittleEndian.Uint32(rest[8:]))
		}
	}
	turn, found = t.turns[replay.KeyOf(name)]
	return turn, found
}

// Once marks a name under the current turn, and says whether it is new.
func (t *Trail) Once(name string) bool {
	_, found := t.Find(name)
	if !found {
		t.Mark(name, t.Current)
	}
	return !found
}

// Late is the Event.Opener for something that belongs to the given turn.
func (t *Trail) Late(turn int) string {
	if turn == 0 || turn == len(t.Openers) {
		return ""
	}
	return t.Openers[turn-1].ID
}

// Rewind goes back to the end of the given turn, and returns the event that says so.
func (t *Trail) Rewind(turn int) replay.Event {
	t.Current = turn
	if turn == 0 {
		return replay.Event{Kind: replay.Rewind, Count: math.MaxInt32}
	}
	return replay.Event{Kind: replay.Rewind, ID: t.Openers[turn-1].ID}
}
