package library

import (
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/share"
)

// Chat is the turns and events of one session, from the cache or from memory.
type Chat interface {
	// Turns and Outlines are those at the positions from up to until.
	Turns(from, until int) ([]*replay.Turn, error)
	Outlines(from, until int) ([]replay.Outline, error)
	Turn(id string) (*replay.Turn, error)
	// TurnHolding returns the turn that the event at seq is part of.
	TurnHolding(seq int) (*replay.Turn, error)
	// EditingTurns returns at least the turns that changed a file.
	EditingTurns() ([]*replay.Turn, error)
	// Events returns at least the events at the given positions.
	Events(seqs []int) (replay.Events, error)
	Ledgers() ([]replay.Ledger, error)
	// FirstChanged is the first turn at or after from that changed since the revision.
	FirstChanged(from int, revision int64) (int, error)
}

type cachedChat struct {
	tx      *store.Tx
	session *store.Session
}

func (c cachedChat) Turns(from, until int) ([]*replay.Turn, error) {
	return c.tx.Turns(c.session, from, until)
}

func (c cachedChat) Outlines(from, until int) ([]replay.Outline, error) {
	return c.tx.Outlines(c.session, from, until)
}

func (c cachedChat) FirstChanged(from int, revision int64) (int, error) {
	return c.tx.FirstChanged(c.session, from, revision)
}

func (c cachedChat) Turn(id string) (*replay.Turn, error) { return c.tx.Turn(c.session, id) }
func (c cachedChat) TurnHolding(seq int) (*replay.Turn, error) {
	return c.tx.TurnHolding(c.session, seq)
}
func (c cachedChat) EditingTurns() ([]*replay.Turn, error)    { return c.tx.EditingTurns(c.session) }
func (c cachedChat) Events(seqs []int) (replay.Events, error) { return c.tx.Events(c.session, seqs) }
func (c cachedChat) Ledgers() ([]replay.Ledger, error)        { return c.tx.Ledgers(c.session) }

// playedChat has its turns in memory. They all change at once, if ever.
type playedChat struct {
	played *replay.Played
	// events fetches them where played has none.
	events func(seqs []int) (replay.Events, error)
}

// PlayedChat is a session that has been played.
func PlayedChat(played *replay.Played) Chat { return &playedChat{played: played} }

// SharedChat is a session of a link's snapshot.
func SharedChat(snapshot *share.Snapshot, session share.SharedSession) Chat {
	return &playedChat{played: session.Played, events: func(seqs []int) (replay.Events, error) { return snapshot.Events(session, seqs) }}
}

func (c *playedChat) Turns(from, until int) ([]*replay.Turn, error) {
	until = max(min(until, len(c.played.Turns)), 0)
	return c.played.Turns[min(max(from, 0), until):until], nil
}

func (c *playedChat) Outlines(from, until int) ([]replay.Outline, error) {
	turns, err := c.Turns(from, until)
	outlines := make([]replay.Outline, len(turns))
	for i, turn := range turns {
		outlines[i] = turn.Outline()
	}
	return outlines, err
}

func (c *playedChat) find(is func(*replay.Turn) bool) (*replay.Turn, error) {
	if i := slices.IndexFunc(c.played.Turns, is); i >= 0 {
		return c.played.Turns[i], nil
	}
	return nil, db.ErrNotFound
}

func (c *playedChat) Turn(id string) (*replay.Turn, error) {
	return c.find(func(t *replay.Turn) bool { return t.ID == id })
}

func (c *playedChat) TurnHolding(seq int) (*replay.Turn, error) {
	return c.find(func(t *replay.Turn) bool { return t.Holds(seq) })
}

func (c *playedChat) Events(seqs []int) (replay.Events, error) {
	if c.events != nil {
		return c.events(seqs)
	}
	return c.played.Events.Pick(seqs)
}

func (c *playedChat) EditingTurns() ([]*replay.Turn, error) { return c.played.Turns, nil }
func (c *playedChat) Ledgers() ([]replay.Ledger, error) {
	return []replay.Ledger{c.played.Ledger()}, nil
}

func (c *playedChat) FirstChanged(from int, _ int64) (int, error) {
	return min(from, len(c.played.Turns)), nil
}
