package store

import (
	"database/sql"
	"errors"
	"slices"

	"turnfold/replay"
)

// Outline is as much of a turn as a table of contents needs.
type Outline struct {
	N, Number int
	ID, Label string
	Opener    replay.OpenerKind
	// State holds once the session is quiet.
	State     replay.State
	Abandoned bool
}

func (b *Batch) saveTurn(session int64, turn *replay.Turn) error {
	data := pack(turn)
	edits := slices.ContainsFunc(turn.Steps, func(s replay.Step) bool { return len(s.Changes) > 0 })
	// With no clock, ids are mere ordinals, and only its text says that a turn is the same.
	mark, reply := turn.At, int64(0)
	if turn.At == 0 {
		mark, reply = int64(turn.Mark), int64(turn.Reply)
	}
	firstSeq := -1
	if first := slices.Concat(turn.Lead, turn.Openers, turn.Outputs, turn.Steps[:min(1, len(turn.Steps))]); len(first) > 0 {
		firstSeq = first[0].Seq
	}
	state := turn.State(false)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.exec(`REPLACE INTO turn_data VALUES (? << 32 | ?, ?)`, session, turn.N, data); err != nil {
		return err
	}
	return b.exec(`REPLACE INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, session, turn.N, turn.ID, b.revision, firstSeq,
		turn.Number(), turn.Label, string(turn.Opener), string(state), turn.Abandoned, edits, len(turn.Steps), mark, reply)
}

func scanTurn(rows *sql.Rows, into **replay.Turn) error {
	var data sql.RawBytes
	if err := rows.Scan(&data); err != nil {
		return err
	}
	*into = &replay.Turn{}
	return unpack(data, *into)
}

func (v *View) turns(session int64, from, until int) ([]*replay.Turn, error) {
	return collect(v.transaction, `SELECT data FROM turn_data WHERE id >= ?1 + ?2 AND id < ?1 + ?3`,
		args(session<<32, max(from, 0), min(until, 1<<31)), scanTurn)
}

// Turns returns the turns at the positions from up to until.
func (v *View) Turns(session *Session, from, until int) ([]*replay.Turn, error) {
	return v.turns(session.key, from, until)
}

// Turn returns the turn with this id.
func (v *View) Turn(session *Session, id string) (*replay.Turn, error) {
	found, err := collect(v.transaction, `SELECT data FROM turn_data WHERE id = (SELECT session << 32 | n FROM turns WHERE session = ? AND id = ?)`,
		args(session.key, id), scanTurn)
	if err != nil || len(found) == 0 {
		return nil, errors.Join(err, ErrNotFound)
	}
	return found[0], nil
}

// TurnHolding returns the turn that the event at seq is part of.
func (v *View) TurnHolding(session *Session, seq int) (*replay.Turn, error) {
	var n int
	if err := v.get(`SELECT n FROM turns WHERE session = ? AND first_seq <= ? ORDER BY n DESC LIMIT 1`, args(session.key, seq), &n); err != nil {
		return nil, err
	}
	// A late event belongs to an earlier turn than its position suggests.
	for ; n >= 0; n-- {
		turns, err := v.turns(session.key, n, n+1)
		if err != nil {
			return nil, err
		}
		if len(turns) == 1 && turns[0].Holds(seq) {
			return turns[0], nil
		}
	}
	return nil, ErrNotFound
}

// EditingTurns returns the turns that changed a file.
func (v *View) EditingTurns(session *Session) ([]*replay.Turn, error) {
	return collect(v.transaction, `SELECT data FROM turns JOIN turn_data ON turn_data.id = session << 32 | n WHERE session = ? AND edits ORDER BY n`,
		args(session.key), scanTurn)
}

// Outlines returns the outlines of the turns at the positions from up to until.
func (v *View) Outlines(session *Session, from, until int) ([]Outline, error) {
	return collect(v.transaction, `SELECT n, number, id, label, opener, state, abandoned FROM turns WHERE session = ? AND n >= ? AND n < ? ORDER BY n`,
		args(session.key, from, until), func(rows *sql.Rows, o *Outline) error {
			return rows.Scan(&o.N, &o.Number, &o.ID, &o.Label, &o.Opener, &o.State, &o.Abandoned)
		})
}

// FirstChanged returns the position of the first turn at or after from that
// changed since the revision, or AllTurns if none did.
func (v *View) FirstChanged(session *Session, from int, revision int64) (n int, err error) {
	err = v.get(`SELECT coalesce(min(n), ?) FROM turns WHERE session = ? AND n >= ? AND revision > ?`,
		args(session.AllTurns, session.key, from, revision), &n)
	return n, err
}
