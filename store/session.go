package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Session is a cached session. Its Title is the one to show, and its Added and Removed include its subagents'.
type Session struct {
	replay.Session
	// ID is the agent's own id, with a suffix if a different chat has that too.
	ID string
	// Path is the file of the Version that is shown.
	Path    string
	Version int64
	// Machine is the other machine that it is on, or "".
	Machine archive.Machine
	// Archived says that the agent no longer has it, and Unfinished that its file ends in half a line.
	Archived, Starred, Unfinished bool
	// Stale says that it waits to be read by today's readers.
	Stale bool
	// Edition changes when any step may have, and Revision when anything has.
	Edition, Revision int64
	Key, ParentKey    int64
	// Seen is how far the user has read it.
	Seen replay.Reach

	// titledElsewhere says that the title is the user's or another file's, and so in no event.
	titledElsewhere bool
	// dismissed is the occasion on which the user took it out of Needs you.
	dismissed string
}

const shownPath = `coalesce((SELECT path FROM versions WHERE versions.id = sessions.version), '')`

const selectSessions = `SELECT key, coalesce(parent_key, 0), sessions.id, coalesce(path, ''), version, archived, starred,
	coalesce(unfinished, 0), coalesce(stamp, ''), edition, revision, title, own_title, project,
		updated, all_turns, head, summary, usage, ` + activity + `,
	coalesce((SELECT max(relayed) FROM copies WHERE session = key), ''), seen, dismissed, added, removed, latest, machine
	FROM sessions LEFT JOIN versions ON versions.id = version `

func scanSession(rows *sql.Rows, into **Session) error {
	s := &Session{}
	var title, ownTitle, stamp string
	var relayedSurface replay.Surface
	var updated int64
	var allTurns, added, removed int
	var reported replay.Activity
	var head, summary, usage, latest sql.RawBytes
	err := rows.Scan(&s.Key, &s.ParentKey, &s.ID, &s.Path, &s.Version, &s.Archived, &s.Starred,
		&s.Unfinished, &stamp, &s.Edition, &s.Revision, &title, &ownTitle, &s.ProjectLabel,
		&updated, &allTurns, &head, &summary, &usage, &reported, &relayedSurface,
		&s.Seen, &s.dismissed, &added, &removed, &latest, &s.Machine)
	if err != nil {
		return err
	}
	// What cannot be decoded still gets its row in a list, until it is read again.
	s.Stale = stamp != Stamp
	if decode(usage, &s.Usage) != nil {
		s.Usage, s.Stale = nil, true
	}
	if errors.Join(decode(head, &s.Head), decode(summary, &s.Summary), decode(latest, &s.Latest)) != nil {
		s.Stale = true
	}
	if s.FrozenAt == 0 {
		if s.Activity == "" || reported == replay.Away {
			s.Activity = reported
		}
		// What an agent last said of a session does not outlive the file that it said it in.
		if s.Archived {
			s.Activity = replay.Gone
		}
	}
	s.Added, s.Removed = added, removed
	// Only the program that drove the agent knows that a chat was a quick one.
	s.Surface = cmp.Or(relayedSurface, s.Surface)
	s.Title, s.titledElsewhere = title, title != ownTitle
	s.UpdatedAt, s.AllTurns = updated, allTurns
	*into = s
	return nil
}

func (t *Tx) sessions(where string, args ...any) ([]*Session, error) {
	return db.Collect(t.SQL, selectSessions+where, args, scanSession)
}

// ByKey returns a session by the key of its chat.
func (t *Tx) ByKey(key int64) (*Session, error) {
	return db.First(t.SQL, selectSessions+`WHERE key = ?2 AND `+inScope, db.Args(t.cache.scope, key), scanSession)
}

// Session returns the session with exactly this id.
func (t *Tx) Session(id string) (*Session, error) {
	return db.First(t.SQL, selectSessions+`WHERE sessions.id = ?2 AND `+inScope, db.Args(t.cache.scope, id), scanSession)
}

// AtPath lists the sessions that a file holds now, subagents last.
func (t *Tx) AtPath(path string) ([]*Session, error) {
	return t.sessions(`WHERE key IN (SELECT session FROM copies JOIN versions ON id = copies.version
		WHERE path = ? AND (present OR dropped) AND turns > 0)
		ORDER BY parent_id IS NOT NULL, key`, path)
}

// Paths lists the files of this machine that hold a session now.
func (t *Tx) Paths(session *Session) ([]string, error) {
	if session.Machine != "" {
		return nil, nil
	}
	const query = `SELECT DISTINCT path FROM copies JOIN versions ON id = version WHERE session = ? AND present`
	return db.Collect(t.SQL, query, db.Args(session.Key), db.ScanOne[string])
}

// Complete returns the only id that starts with prefix. A subagent's may start like its parent's, which is then meant.
func (t *Tx) Complete(prefix string) (string, error) {
	const query = `SELECT id FROM sessions WHERE id > ?2 AND id < ?2 || char(127) AND all_turns > 0 AND duplicate_of IS NULL
		AND NOT EXISTS (SELECT 1 FROM sessions parent WHERE parent.key = sessions.parent_key AND instr(parent.id, ?2) = 1)
		AND ` + inScope + ` ORDER BY id LIMIT 6`
	ids, err := db.Collect(t.SQL, query, db.Args(t.cache.scope, prefix), db.ScanOne[string])
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0 || prefix == "":
		return "", fmt.Errorf("session %q: %w", prefix, db.ErrNotFound)
	case len(ids) > 1:
		return "", db.Refuse("several sessions start with %q, among them %s", prefix, strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// Parent returns the session that started a subagent.
func (t *Tx) Parent(session *Session) (*Session, error) {
	return db.First(t.SQL, selectSessions+`WHERE key = ?`, db.Args(session.ParentKey), scanSession)
}

// Subagents lists those that the session started, oldest first.
func (t *Tx) Subagents(session *Session) ([]*Session, error) {
	return t.sessions(`WHERE parent_key = ? ORDER BY own_updated, own_id`, session.Key)
}

// CountSubagents counts those of the session's subagents that have a turn.
func (t *Tx) CountSubagents(session *Session) (int, error) {
	return db.First(t.SQL, `SELECT count(*) FROM sessions WHERE parent_key = ? AND all_turns > 0`, db.Args(session.Key), db.ScanOne[int])
}
