package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"turnfold/replay"
)

// Session is a stored session. Its Title is the one to show.
type Session struct {
	replay.Session
	// ID is the agent's own id, with a suffix after a clash.
	ID   string
	Path string
	// Archived says that the file is gone, and Superseded that it was rewritten without some of these turns.
	Archived, Superseded bool
	Starred              bool
	Revision             int64

	key, parentKey int64
}

// Edition changes when the session's file is read afresh, after which any step may differ.
func (s *Session) Edition() int64 { return s.key }

const selectSessions = `SELECT key, coalesce(parent_key, 0), id, path, archived, superseded, starred, revision, title, updated, head, summary, usage FROM sessions `

func scanSession(rows *sql.Rows, into **Session) error {
	s := &Session{}
	var title string
	var updated int64
	var head, summary, usage sql.RawBytes
	err := rows.Scan(&s.key, &s.parentKey, &s.ID, &s.Path, &s.Archived, &s.Superseded, &s.Starred, &s.Revision, &title, &updated, &head, &summary, &usage)
	if err == nil {
		err = errors.Join(decode(head, &s.Head), decode(summary, &s.Summary), decode(usage, &s.Usage))
	}
	s.Title, s.UpdatedAt, *into = title, updated, s
	return err
}

func (v *View) sessions(where string, values ...any) ([]*Session, error) {
	return collect(v.transaction, selectSessions+where, values, scanSession)
}

func (v *View) session(where string, values ...any) (*Session, error) {
	found, err := v.sessions(where, values...)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrNotFound
	}
	return found[0], nil
}

// Session returns the session with exactly this id.
func (v *View) Session(id string) (*Session, error) {
	return v.session(`WHERE id = ?2 AND `+inScope, v.store.scope, id)
}

// AtPath lists the sessions of a file, subagents last.
func (v *View) AtPath(path string) ([]*Session, error) {
	return v.sessions(`WHERE path = ? AND all_turns > 0 AND NOT superseded ORDER BY parent_id IS NOT NULL, key`, path)
}

// Find returns the session with this id, or the only one whose id starts with it.
func (v *View) Find(prefix string) (*Session, error) {
	if session, err := v.Session(prefix); !errors.Is(err, ErrNotFound) {
		return session, err
	}
	found, err := v.sessions(`WHERE id > ?2 AND id < ?2 || char(127) AND all_turns > 0 AND `+inScope+` ORDER BY superseded, id LIMIT 6`, v.store.scope, prefix)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || prefix == "":
		return nil, fmt.Errorf("session %q: %w", prefix, ErrNotFound)
	case len(found) == 1 || found[1].Superseded && !found[0].Superseded:
		return found[0], nil
	}
	ids := make([]string, len(found))
	for i, session := range found {
		ids[i] = session.ID
	}
	return nil, fmt.Errorf("several sessions start with %q, among them %s", prefix, strings.Join(ids, ", "))
}

// Parent returns the session that started a subagent.
func (v *View) Parent(session *Session) (*Session, error) {
	return v.session(`WHERE key = ?`, session.parentKey)
}

// Subagents lists those that the session started, oldest first.
func (v *View) Subagents(session *Session) ([]*Session, error) {
	return v.sessions(`WHERE parent_key = ? ORDER BY own_updated, own_id`, session.key)
}

// CountSubagents counts those of the session's subagents that have a turn.
func (v *View) CountSubagents(session *Session) (count int, err error) {
	err = v.get(`SELECT count(*) FROM sessions WHERE parent_key = ? AND all_turns > 0`, args(session.key), &count)
	return count, err
}

// Transcript reads a whole session and its subagents into memory.
func (v *View) Transcript(session *Session) (*replay.Transcript, error) {
	transcript, err := v.ownTranscript(session)
	if err != nil {
		return nil, err
	}
	subagents, err := v.Subagents(session)
	if err != nil {
		return nil, err
	}
	for _, subagent := range subagents {
		if subagent.Superseded {
			continue
		}
		child, err := v.ownTranscript(subagent)
		if err != nil {
			return nil, err
		}
		transcript.Subagents = append(transcript.Subagents, child)
	}
	return transcript, nil
}

func (v *View) ownTranscript(session *Session) (*replay.Transcript, error) {
	transcript := &replay.Transcript{Head: session.Head, Events: make([]replay.Event, 0, session.Events+1)}
	err := v.eachEvent(session.key, func(e *replay.Event) error {
		transcript.Events = append(transcript.Events, *e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A title from the user or from another file is in no event.
	var fromElsewhere bool
	if err := v.get(`SELECT title <> own_title FROM sessions WHERE key = ?`, args(session.key), &fromElsewhere); err != nil || !fromElsewhere {
		return transcript, err
	}
	facts := &replay.Facts{Title: session.Title, TitleRank: replay.TitleChosen}
	transcript.Events = append(transcript.Events, replay.Event{Kind: replay.About, Facts: facts})
	return transcript, nil
}

// Star marks or unmarks a session.
func (b *Batch) Star(session *Session, starred bool) error {
	return b.exec(`UPDATE sessions SET starred = ?, revision = ? WHERE key = ?`, starred, b.revision, session.key)
}

// Rename titles a session. A blank name brings back its own title.
func (b *Batch) Rename(session *Session, name string) error {
	return b.exec(`UPDATE sessions SET name = ?, revision = ? WHERE key = ?`, orNull(replay.Label(name)), b.revision, session.key)
}
