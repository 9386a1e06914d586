package db

import (
	"context"
	"fmt"
	"strconv"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// Migration takes a database from one version to the next. Its user_version counts those that it has had.
type Migration func(*Tx) error

// Script is a Migration in SQL.
func Script(statements string) Migration { return func(tx *Tx) error { return tx.Script(statements) } }

// migrate applies the missing migrations in one transaction.
func (d *DB) migrate(ctx context.Context) error {
	var version int
	newest := len(d.options.Migrations)
	readVersion := func(p *pool) error { return p.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version) }
	err := readVersion(d.written)
	if cannotWrite(err) && d.withoutWriting(readVersion) == nil {
		d.obstacle.cause, err = err, nil
	}
	if err != nil {
		return err
	}
	if version > newest {
		return fmt.Errorf("%s %w (schema %d, and this one knows %d); upgrade turnfold", d.path, ErrNewer, version, newest)
	}
	if version > 0 && d.options.IfRestored != nil {
		if err := d.noteRestored(ctx); err != nil {
			return err
		}
	}
	// A restored backup has every migration, and no write-ahead log.
	switch err := d.useLog(ctx); {
	case version == newest && (err == nil || cannotWrite(err)):
		return nil
	case err != nil:
		return err
	}
	return d.Write(ctx, func(tx *Tx) error {
		// Another process may have migrated while this one waited for the lock.
		if err := tx.Get(`PRAGMA user_version`, nil, &version); err != nil || version >= newest {
			return err
		}
		for _, migrate := range d.options.Migrations[version:] {
			if err := migrate(tx); err != nil {
				return fmt.Errorf("migrate from schema %d: %w", version, err)
			}
		}
		return tx.Script(`PRAGMA user_version = ` + strconv.Itoa(newest))
	})
}

// useLog turns on the write-ahead log. Of two processes that do so at once,
// SQLite refuses one without waiting.
func (d *DB) useLog(ctx context.Context) error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		_, err := d.written.ExecContext(ctx, `PRAGMA journal_mode = WAL`)
		if codeOf(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

// noteRestored tells a backup by its lack of a write-ahead log, which every database in use has.
func (d *DB) noteRestored(ctx context.Context) error {
	var mode string
	if err := d.written.QueryRowContext(ctx, `PRAGMA journal_mode`).Scan(&mode); cannotWrite(err) || mode == "wal" {
		// Only a database with a log has to write in order to be read.
		return nil
	} else if err != nil {
		return err
	}
	return d.Write(ctx, d.options.IfRestored)
}
