package store

import (
	"context"
	"database/sql"
)

// Setting returns a stored value, or ErrNotFound.
func (v *View) Setting(name string) (value string, err error) {
	err = v.get(`SELECT value FROM settings WHERE name = ?`, args(name), &value)
	return value, err
}

// SettingNames lists what follows prefix in the names of settings.
func (v *View) SettingNames(prefix string) ([]string, error) {
	return collect(v.transaction, `SELECT substr(name, length(?1) + 1) FROM settings WHERE substr(name, 1, length(?1)) = ?1`, args(prefix), scanOne[string])
}

// Set stores a value or, if it is empty, deletes it.
func (s *Store) Set(ctx context.Context, name, value string) error {
	return s.Write(ctx, func(b *Batch) error {
		if value == "" {
			return b.exec(`DELETE FROM settings WHERE name = ?`, name)
		}
		return b.exec(`REPLACE INTO settings VALUES (?, ?)`, name, value)
	})
}

// Get runs one read that returns a value.
func Get[T any](ctx context.Context, s *Store, read func(*View) (T, error)) (value T, err error) {
	err = s.Read(ctx, func(v *View) (err error) {
		value, err = read(v)
		return err
	})
	return value, err
}

// Neighbours returns the ids of the sessions on each side of this one in the list, or "".
func (v *View) Neighbours(session *Session) (newer, older string, err error) {
	var before, after sql.NullString
	const others = `(SELECT id FROM sessions WHERE ` + listed + ` AND ` + inScope + ` AND (updated, key) `
	err = v.get(`SELECT `+others+`> (?2, ?3) ORDER BY updated, key LIMIT 1), `+others+`< (?2, ?3) ORDER BY updated DESC, key DESC LIMIT 1)`,
		args(v.store.scope, session.UpdatedAt, session.key), &before, &after)
	return before.String, after.String, err
}

// WithSkips lists the sessions that hold damaged or unknown records, newest first.
func (v *View) WithSkips() ([]*Session, error) {
	all, err := v.sessions(`WHERE `+inScope+` ORDER BY updated DESC`, v.store.scope)
	var found []*Session
	for _, s := range all {
		if s.Damaged+s.Unknown > 0 {
			found = append(found, s)
		}
	}
	return found, err
}

// Holds says whether any session is stored from a file, or from under a folder.
func (v *View) Holds(path string) (found bool, err error) {
	err = v.get(`SELECT EXISTS (SELECT 1 FROM sessions WHERE `+inScope+`)`, args(encodeScope([]string{path})), &found)
	return found, err
}
