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

// Member is a snapshot's session or one of its subagents, without its events.
type Member struct {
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

// Members lists the session, and then its subagents.
func (s *Snapshot) Members() ([]Member, error) {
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
	return members.([]Member), err
}

func (s *Snapshot) play(key snapshotKey) ([]Member, error) {
	transcript, err := s.transcript()
	if err != nil {
		return nil, err
	}
	played := transcript.Play()
	var members []Member
	for i, member := range append([]*replay.Played{played}, played.Subagents...) {
		member.Events, member.TurnOf = nil, nil
		members = append(members, Member{member, i})
	}
	s.store.opened.Add(key, members)
	return members, nil
}

// Transcript reads a link's whole snapshot into memory.
func (s *Store) Transcript(ctx context.Context, token string) (transcript *replay.Transcript, err error) {
	err = s.ReadLink(ctx, token, func(snapshot *Snapshot) (err error) {
		transcript, err = snapshot.transcript()
		return err
	})
	return transcript, err
}

func (s *Snapshot) transcript() (*replay.Transcript, error) {
	const heads = `SELECT head FROM snapshots WHERE link = ? ORDER BY member`
	members, err := db.Collect(s.tx, heads, db.Args(s.Link.ID), func(rows *sql.Rows, into **replay.Transcript) error {
		var head sql.RawBytes
		if err := rows.Scan(&head); err != nil {
			return err
		}
		var decoded replay.Head
		_, err := decoded.UnmarshalMsg(head)
		*into = &replay.Transcript{Head: decoded}
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(members) == 0 {
		return nil, db.ErrNotFound
	}
	const chunks = `SELECT member, first_seq, data FROM snapshot_chunks WHERE link = ? ORDER BY member, first_seq`
	err = s.tx.Each(chunks, db.Args(s.Link.ID), func(rows *sql.Rows) error {
		member, c, err := scanChunk(rows)
		if err != nil {
			return err
		}
		return c.Each(nil, func(record chunk.Record) error {
			members[member].Events = append(members[member].Events, *record.Event)
			return nil
		})
	})
	members[0].Subagents = members[1:]
	return members[0], err
}

// Events reads a member's events at the given positions.
func (s *Snapshot) Events(member Member, seqs []int) (replay.Events, error) {
	const query = `SELECT member, first_seq, data FROM snapshot_chunks WHERE link = ? AND member = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1`
	load := func(seq int) (chunk.Chunk, error) {
		return db.First(s.tx, query, db.Args(s.Link.ID, member.position, seq), func(rows *sql.Rows, c *chunk.Chunk) (err error) {
			_, *c, err = scanChunk(rows)
			return err
		})
	}
	events := make(replay.Events, len(seqs))
	err := chunk.Pick(seqs, load, func(record chunk.Record) error {
		events[record.Seq] = record.Event
		return nil
	})
	return events, err
}

func scanChunk(rows *sql.Rows) (member int, c chunk.Chunk, err error) {
	var data sql.RawBytes
	if err := rows.Scan(&member, &c.FirstSeq, &data); err != nil {
		return 0, c, err
	}
	c.Records, err = db.Decompress(data, nil)
	return member, c, err
}
