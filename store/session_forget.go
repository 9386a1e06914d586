package store

import (
	"context"
	"errors"
)

var deleteDerived = []string{
	`DELETE FROM ledgers WHERE id >= ?1 << 32 AND id < (?1 + 1) << 32`,
	`DELETE FROM turns WHERE session = ?`,
	`DELETE FROM turn_data WHERE id >= ?1 << 32 AND id < (?1 + 1) << 32`,
}

// Forget removes a session and its subagents for good, and keeps their files
// from being indexed again.
func (s *Store) Forget(ctx context.Context, id string) error {
	err := s.Write(ctx, func(b *Batch) error {
		session, err := b.Session(id)
		if err != nil {
			return err
		}
		return b.forget(session)
	})
	if err != nil {
		return err
	}
	return s.Scrub(ctx)
}

func (b *Batch) forget(session *Session) error {
	// Earlier versions go with the session, but one of them can be forgotten alone.
	keys, err := collect(b.transaction, `SELECT key FROM sessions WHERE key = ?1 OR parent_key = ?1 OR NOT ?2 AND own_id = ?3 AND path = ?4`,
		args(session.key, session.Superseded, session.Head.ID, session.Path), scanOne[int64])
	if err != nil {
		return err
	}
	for _, key := range keys {
		err := b.execAll([]string{
			`REPLACE INTO forgotten SELECT own_id, agent, path, origin FROM sessions WHERE key = ? AND NOT superseded`,
			`DELETE FROM leaf_titles WHERE leaf = (SELECT leaf FROM sessions WHERE key = ?)`,
			`DELETE FROM reader_states WHERE path = (SELECT path FROM sessions WHERE key = ?)`,
		}, key)
		if err = errors.Join(err, b.deleteSession(key)); err != nil {
			return err
		}
	}
	if err := b.totalFamily(session.parentKey); err != nil {
		return err
	}
	// A deleted document's words stay in the index until its segments merge.
	return b.execAll([]string{`INSERT INTO chunk_words (chunk_words) VALUES ('optimize')`, `INSERT INTO title_words (title_words) VALUES ('optimize')`})
}

// ForgottenAt says whether the user has forgotten a session of this file.
func (v *View) ForgottenAt(path string) (forgotten bool, err error) {
	err = v.get(`SELECT EXISTS (SELECT 1 FROM forgotten WHERE path = ?)`, args(path), &forgotten)
	return forgotten, err
}

// forgotten deletes the session just written if the user has forgotten it at
// another path, or has forgotten its parent.
func (w *SessionWriter) forgotten(origin int64) (bool, error) {
	b, head, path := w.file.batch, &w.head, w.file.Path
	if !b.anyForgotten {
		return false, nil
	}
	err := b.get(`SELECT 1 FROM forgotten WHERE own_id = ? AND agent = ? AND origin = ? AND origin <> 0`, args(head.ID, head.Agent, origin), new(int))
	if errors.Is(err, ErrNotFound) && head.Parent != "" {
		err = b.get(`SELECT 1 FROM forgotten WHERE own_id = ?1 AND agent = ?2
			AND NOT EXISTS (SELECT 1 FROM sessions WHERE own_id = ?1 AND agent = ?2)`, args(head.Parent, head.Agent), new(int))
	}
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	w.file.forgot = true
	if err := b.exec(`REPLACE INTO forgotten VALUES (?, ?, ?, ?)`, head.ID, head.Agent, path, origin); err != nil {
		return false, err
	}
	return true, b.deleteSession(w.key)
}

// DeletePath deletes the sessions stored under a path.
func (b *Batch) DeletePath(path string) error {
	keys, err := collect(b.transaction, `SELECT key FROM sessions WHERE path = ?`, args(path), scanOne[int64])
	for i := 0; err == nil && i < len(keys); i++ {
		err = b.deleteSession(keys[i])
	}
	return err
}

func (b *Batch) deleteSession(key int64) error {
	chunks, err := collect(b.transaction, `SELECT id FROM chunks WHERE session = ?`, args(key), scanOne[int64])
	for i := 0; err == nil && i < len(chunks); i++ {
		err = b.deleteChunk(chunks[i])
	}
	if err != nil {
		return err
	}
	b.listChanged = true
	return b.execAll(append([]string{
		`DELETE FROM builders WHERE session = ?`,
		`DELETE FROM title_words WHERE rowid = ?`,
		`UPDATE sessions SET parent_key = NULL WHERE parent_key = ?`,
		`DELETE FROM sessions WHERE key = ?`,
	}, deleteDerived...), key)
}
