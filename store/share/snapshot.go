package share

import (
	"context"
	"database/sql"
	"fmt"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// Snapshot is what a link serves. It can be used only inside Store.ReadLink.
type Snapshot struct {
	Link Link

	tx    *db.Tx
	store *Store
}

// SharedSession is a snapshot's session or one of its subagents, without its events.
type SharedSession struct {
	*replay.Played
	position int
}

type snapshotKey struct {
	token   string
	edition int64
}

// ReadLink runs use on a link and its snapshot as they are now, expired or not.
func (s *Store) ReadLink(ctx context.Context, token string, use func(*Snapshot) error) error {
	return s.db.Read(ctx, func(tx *db.Tx) error {
		link, err := s.linkWith(tx, token)
		if err != nil {
			return err
		}
		return use(&Snapshot{link, tx, s})
	})
}

// Sessions lists the session, and then its subagents.
func (s *Snapshot) Sessions() ([]SharedSession, error) {
	key := snapshotKey{s.Link.Token, s.Link.Edition}
	if members, kept := s.store.opened.Get(key); kept {
		return members, nil
	}
	// Many readers of a new link must not each hold all its events.
	members, err, shared := s.store.opening.Do(fmt.Sprint(key), func() (any, error) { return s.play(key) })
	if err != nil && shared {
		// The reader who went first may only have gone away.
		return s.play(key)
	}
	return members.([]SharedSession), err
}

func (s *Snapshot) play(key snapshotKey) ([]SharedSession, error) {
	heads, err := s.heads()
	if err != nil {
		return nil, err
	}
	players := make([]*replay.Player, len(heads))
	for i := range players {
		players[i] = replay.NewPlayer(replay.InFull)
	}
	var c chunk.Chunk
	err = s.eachPacked(func(member, _ int, packed []byte) (err error) {
		if c.Records, err = db.Decompress(packed, c.Records[:0]); err != nil {
			return err
		}
		return c.Each(nil, func(record chunk.Record) error {
			players[member].Add(record.Event)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	var subagents []*replay.Played
	for i := 1; i < len(heads); i++ {
		subagents = append(subagents, players[i].Finish(heads[i], nil, nil))
	}
	var members []SharedSession
	for i, member := range players[0].Finish(heads[0], nil, subagents).Family() {
		member.TurnOf = nil
		members = append(members, SharedSession{member, i})
	}
	s.store.opened.Add(key, members)
	return members, nil
}

func (s *Snapshot) heads() ([]replay.Head, error) {
	const query = `SELECT head FROM snapshots WHERE link = ? ORDER BY member`
	heads, err := db.Collect(s.tx, query, db.Args(s.Link.ID), func(rows *sql.Rows, head *replay.Head) error {
		var encoded sql.RawBytes
		if err := rows.Scan(&encoded); err != nil {
			return err
		}
		_, err := head.UnmarshalMsg(encoded)
		return err
	})
	if err == nil && len(heads) == 0 {
		return nil, db.ErrNotFound
	}
	return heads, err
}

// eachPacked visits every chunk in order. Its bytes last only for the visit.
func (s *Snapshot) eachPacked(visit func(member, firstSeq int, packed []byte) error) error {
	const query = `SELECT member, first_seq, data FROM snapshot_chunks WHERE link = ? ORDER BY member, first_seq`
	return s.tx.Each(query, db.Args(s.Link.ID), func(rows *sql.Rows) error {
		var member, firstSeq int
		var packed sql.RawBytes
		if err := rows.Scan(&member, &firstSeq, &packed); err != nil {
			return err
		}
		return visit(member, firstSeq, packed)
	})
}

// Copy returns a link's whole snapshot on tapes, so that a slow reader of it holds no transaction open.
func (s *Store) Copy(ctx context.Context, token string) (played *replay.Played, err error) {
	err = s.ReadLink(ctx, token, func(snapshot *Snapshot) (err error) {
		played, err = snapshot.copy()
		return err
	})
	return played, err
}

func (s *Snapshot) copy() (*replay.Played, error) {
	members, err := s.Sessions()
	if err != nil {
		return nil, err
	}
	var spool chunk.Spool
	family, tapes := make([]*replay.Played, len(members)), make([]*chunk.Tape, len(members))
	for i, member := range members {
		family[i], tapes[i] = new(*member.Played), spool.NewTape()
		family[i].Events.Log = tapes[i]
	}
	family[0].Subagents = family[1:]
	return family[0], s.eachPacked(func(member, firstSeq int, packed []byte) error {
		tapes[member].AddPacked(firstSeq, packed, members[member].Summary.Events)
		return nil
	})
}

// Events reads a session's events at the given positions.
func (s *Snapshot) Events(member SharedSession, seqs []int) (replay.Events, error) {
	const query = `SELECT first_seq, data FROM snapshot_chunks
		WHERE link = ? AND member = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1`
	load := func(seq int) (chunk.Chunk, error) {
		return db.First(s.tx, query, db.Args(s.Link.ID, member.position, seq), scanChunk)
	}
	events := make(replay.Events, len(seqs))
	err := chunk.Pick(seqs, load, func(record chunk.Record) error {
		events[record.Seq] = record.Event
		return nil
	})
	return events, err
}

func scanChunk(rows *sql.Rows, c *chunk.Chunk) (err error) {
	var packed sql.RawBytes
	if err := rows.Scan(&c.FirstSeq, &packed); err != nil {
		return err
	}
	c.Records, err = db.Decompress(packed, nil)
	return err
}
