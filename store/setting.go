package store

import "context"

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
