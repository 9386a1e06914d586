package archive

import (
	"context"

	"turnfold/store/db"
)

// Setting returns a stored value, or db.ErrNotFound.
func (a *Archive) Setting(ctx context.Context, name string) (string, error) {
	return db.Get(ctx, a.db, func(tx *db.Tx) (string, error) {
		return db.First(tx, `SELECT value FROM settings WHERE name = ?`, db.Args(name), db.ScanOne[string])
	})
}

// SettingNames lists what follows prefix in the names of settings.
func (a *Archive) SettingNames(ctx context.Context, prefix string) ([]string, error) {
	return db.Get(ctx, a.db, func(tx *db.Tx) ([]string, error) {
		const query = `SELECT substr(name, length(?1) + 1) FROM settings WHERE substr(name, 1, length(?1)) = ?1`
		return db.Collect(tx, query, db.Args(prefix), db.ScanOne[string])
	})
}

// Set stores a value or, if it is empty, deletes it.
func (a *Archive) Set(ctx context.Context, name, value string) error {
	if value == "" {
		return a.db.Exec(ctx, `DELETE FROM settings WHERE name = ?`, name)
	}
	return a.db.Exec(ctx, `REPLACE INTO settings VALUES (?, ?)`, name, value)
}
