package store

import (
	"cmp"
	"database/sql"
	"errors"
	"regexp"
	"strconv"

	"turnfold/replay"
)

// An id goes into URLs and commands.
var unsafeInID = regexp.MustCompile(`[^A-Za-z0-9_.:@-]+|^[.-]+`)

const maxIDLength = 120

// version is a stored session with the same agent and own id as the one being written.
type version struct {
	key, origin int64
	id, path    string
	superseded  bool
	archived    bool
	turns       int
	head        replay.Head
}

// placeAmongVersions gives a session its id, and deals with what it replaces:
// an earlier read of its file, or the same session before its file moved.
func (w *SessionWriter) placeAmongVersions() error {
	b, file, origin := w.file.batch, w.file, int64(w.builder.Summary.Origin)
	if forgotten, err := w.forgotten(origin); err != nil || forgotten {
		return err
	}
	versions, err := collect(b.transaction,
		`SELECT key, origin, id, path, superseded, archived, all_turns, head FROM sessions WHERE own_id = ? AND agent = ? AND key <> ? ORDER BY superseded`,
		args(w.head.ID, w.head.Agent, w.key), func(rows *sql.Rows, v *version) error {
			var head sql.RawBytes
			if err := rows.Scan(&v.key, &v.origin, &v.id, &v.path, &v.superseded, &v.archived, &v.turns, &head); err != nil {
				return err
			}
			return decode(head, &v.head)
		})
	if err != nil {
		return err
	}
	id := ""
	for _, old := range versions {
		// An export has its original's id and turns, but is no move of it.
		mayHaveMoved := id == "" && (old.origin == origin || old.turns == 0) && old.head.FrozenAt == w.head.FrozenAt && file.Gone != nil
		replaced := !w.stored && !old.superseded && (old.path == file.Path || mayHaveMoved && (old.archived || file.Gone(old.path)))
		if !replaced && (!old.superseded || old.path != file.Path) {
			continue
		}
		if replaced && (id == "" || old.path == file.Path) {
			id = old.id
		}
		if err := w.succeed(old, replaced); err != nil {
			return err
		}
	}
	if w.stored || id == "" && w.id == safeID(w.head.ID) {
		return nil
	}
	if id == "" {
		if id, err = b.freeID(w.head.ID); err != nil {
			return err
		}
	}
	return b.exec(`UPDATE sessions SET id = ? WHERE key = ?`, id, w.key)
}

// succeed deletes an earlier version if the new one holds all its turns, and
// otherwise keeps it as an archived copy.
func (w *SessionWriter) succeed(old version, inherit bool) error {
	b := w.file.batch
	if inherit {
		if err := b.inherit(w.key, old.key); err != nil {
			return err
		}
	}
	covered, err := b.holdsAllTurns(w.key, old.key)
	if covered {
		return b.deleteSession(old.key)
	}
	if err != nil || old.superseded {
		return err
	}
	id, err := b.freeID(w.head.ID)
	if err != nil {
		return err
	}
	return b.exec(`UPDATE sessions SET id = ?, superseded = 1, archived = 1, revision = ? WHERE key = ?`, id, b.revision, old.key)
}

// inherit hands on what no file holds.
func (b *Batch) inherit(heir, from int64) error {
	return b.exec(`UPDATE sessions SET (starred, name, leaf_title) = (
		SELECT max(sessions.starred, old.starred), coalesce(sessions.name, old.name), coalesce(sessions.leaf_title, old.leaf_title)
		FROM sessions old WHERE key = ?) WHERE key = ?`, from, heir)
}

func (b *Batch) holdsAllTurns(session, of int64) (holds bool, err error) {
	err = b.get(`SELECT NOT EXISTS (SELECT 1 FROM turns old WHERE session = ? AND NOT EXISTS (
		SELECT 1 FROM turns new WHERE new.session = ? AND new.id = old.id AND new.mark = old.mark
			AND new.steps >= old.steps AND old.reply IN (0, new.reply)))`, args(of, session), &holds)
	return holds, err
}

func safeID(ownID string) string {
	return cmp.Or(unsafeInID.ReplaceAllString(ownID[:min(len(ownID), maxIDLength)], "_"), "_")
}

func (b *Batch) freeID(ownID string) (string, error) {
	base := safeID(ownID)
	var taken int
	if err := b.get(`SELECT count(*) FROM sessions WHERE id = ?1 OR id > ?1 || '~' AND id < ?1 || char(127)`, args(base), &taken); err != nil {
		return "", err
	}
	for n := taken + 1; ; n++ {
		id := base + "~" + strconv.Itoa(n)
		if n == 1 {
			id = base
		}
		if err := b.get(`SELECT 1 FROM sessions WHERE id = ?`, args(id), new(int)); errors.Is(err, ErrNotFound) {
			return id, nil
		} else if err != nil {
			return "", err
		}
	}
}
