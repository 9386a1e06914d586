package released

import (
	"bytes"
	"database/sql"
	"path/filepath"

	"turnfold/replay"
	"turnfold/replay/formats/native"
	"turnfold/store/archive"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// session is a row of the old table of sessions, with its file as that was last read.
type session struct {
	key                           int64
	id, path                      string
	head                          replay.Head
	archived, superseded, starred bool
	name, leafTitle               string
	origin                        int64
	updated                       int64
	// fileSize is -1 if the file was not being followed.
	fileSize, fileModified int64

	// chat is what it is in the archive.
	chat archive.Chat
}

func listSessions(tx *db.Tx) ([]*session, error) {
	// Those that had an id to themselves come first, so that they keep it.
	return db.Collect(tx, `SELECT key, id, s.path, agent, own_id, head, archived, superseded, starred,
		coalesce(name, ''), coalesce(leaf_title, ''),
			origin, own_updated, coalesce(size, -1), coalesce(modified, 0)
		FROM sessions s LEFT JOIN sources ON sources.path = s.path ORDER BY superseded, instr(id, '~') > 0, key`, nil,
		func(rows *sql.Rows, into **session) error {
			s := &session{}
			var head sql.RawBytes
			err := rows.Scan(&s.key, &s.id, &s.path, &s.head.Agent, &s.head.ID, &head, &s.archived, &s.superseded, &s.starred, &s.name, &s.leafTitle,
				&s.origin, &s.updated, &s.fileSize, &s.fileModified)
			if err != nil {
				return err
			}
			_, _ = s.head.UnmarshalMsg(head) // the columns say enough about a session whose head is damaged
			*into = s
			return nil
		})
}

func (s *session) dropped() bool {
	return s.fileSize < 0 && !s.archived && filepath.Base(filepath.Dir(filepath.Dir(s.path))) == "imports"
}

func (s *session) events(tx *db.Tx) (events []replay.Event, err error) {
	chunks, err := chunksOf(tx, s.key)
	if err != nil {
		return nil, err
	}
	for _, c := range chunks {
		// chunksOf has checked it.
		_ = c.Each(nil, func(record chunk.Record) error {
			events = append(events, *record.Event)
			return nil
		})
	}
	return events, nil
}

func (s *session) identity(events []replay.Event) *archive.Identity {
	identity := &archive.Identity{Head: s.head, Source: archive.Source{Path: s.path}, Origin: uint64(s.origin)}
	opened := false
	for i := range events {
		identity.Hear(&events[i])
		if events[i].Kind == replay.Prompt && !opened {
			identity.Timed, opened = events[i].At != 0, true
		}
	}
	return identity
}

// export is the session as turnfold/1, with the raw records that the old store kept among its events.
func (s *session) export(events []replay.Event) ([]byte, error) {
	var content bytes.Buffer
	err := native.Write(&content, &replay.Transcript{Head: s.head, Events: append([]replay.Event{}, events...)})
	return content.Bytes(), err
}

// outputBytes is how much tool output the events hold.
func outputBytes(events []replay.Event) (size int) {
	for i := range events {
		if events[i].Kind == replay.Result || events[i].Kind == replay.Output {
			size += len(events[i].Text)
		}
	}
	return size
}
