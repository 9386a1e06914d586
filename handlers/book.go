package handlers

import (
	"slices"

	"turnfold/replay"
	"turnfold/store"
)

// book is a session to read from: a stored one, or a preview in memory.
type book interface {
	turns(from, until int) ([]*replay.Turn, error)
	turn(id string) (*replay.Turn, error)
	editingTurns() ([]*replay.Turn, error)
	outlines(from, until int) ([]store.Outline, error)
	events(seqs []int) (replay.Events, error)
	ledgers() ([]replay.Ledger, error)
	// firstChanged is the first turn at or after from that changed since the revision.
	firstChanged(from int, revision int64) (int, error)
	transcript() (*replay.Transcript, error)
}

type storedBook struct {
	view    *store.View
	session *store.Session
}

func (b storedBook) turns(from, until int) ([]*replay.Turn, error) {
	return b.view.Turns(b.session, from, until)
}

func (b storedBook) outlines(from, until int) ([]store.Outline, error) {
	return b.view.Outlines(b.session, from, until)
}

func (b storedBook) firstChanged(from int, revision int64) (int, error) {
	return b.view.FirstChanged(b.session, from, revision)
}

func (b storedBook) turn(id string) (*replay.Turn, error)     { return b.view.Turn(b.session, id) }
func (b storedBook) editingTurns() ([]*replay.Turn, error)    { return b.view.EditingTurns(b.session) }
func (b storedBook) events(seqs []int) (replay.Events, error) { return b.view.Events(b.session, seqs) }
func (b storedBook) ledgers() ([]replay.Ledger, error)        { return b.view.Ledgers(b.session) }
func (b storedBook) transcript() (*replay.Transcript, error)  { return b.view.Transcript(b.session) }

type playedBook struct {
	*replay.Played
	source *replay.Transcript
}

func (b playedBook) turns(from, until int) ([]*replay.Turn, error) {
	until = min(until, len(b.Turns))
	return b.Turns[min(max(from, 0), until):until], nil
}

func (b playedBook) turn(id string) (*replay.Turn, error) {
	if i := slices.IndexFunc(b.Turns, func(t *replay.Turn) bool { return t.ID == id }); i >= 0 {
		return b.Turns[i], nil
	}
	return nil, store.ErrNotFound
}

func (b playedBook) outlines(from, until int) ([]store.Outline, error) {
	turns, err := b.turns(from, until)
	outlines := make([]store.Outline, len(turns))
	for i, t := range turns {
		outlines[i] = store.Outline{N: t.N, Number: t.Number(), ID: t.ID, Label: t.Label, Opener: t.Opener, State: t.State(false), Abandoned: t.Abandoned}
	}
	return outlines, err
}

func (b playedBook) editingTurns() ([]*replay.Turn, error)   { return b.Turns, nil }
func (b playedBook) events([]int) (replay.Events, error)     { return b.Events, nil }
func (b playedBook) ledgers() ([]replay.Ledger, error)       { return []replay.Ledger{b.Ledger()}, nil }
func (b playedBook) firstChanged(int, int64) (int, error)    { return len(b.Turns), nil }
func (b playedBook) transcript() (*replay.Transcript, error) { return b.source, nil }
