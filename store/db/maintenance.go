package db

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// Scrub empties the write-ahead log, which still holds the pages of what was
// just deleted. While a long read is under way, a later checkpoint does it.
func (d *DB) Scrub(ctx context.Context) error {
	const truncate = `PRAGMA busy_timeout = 2000; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 120000`
	_, err := d.written.ExecContext(context.WithoutCancel(ctx), truncate)
	return d.explain(err)
}

// Backup writes a consistent copy to a new file, while others read and write.
func (d *DB) Backup(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	// A copy that was cut short must not pass for a backup.
	partial := path + ".partial"
	_ = os.Remove(partial)
	defer os.Remove(partial)
	if err := create(partial); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	copyOut := func(p *pool) error {
		if _, err := p.ExecContext(ctx, `VACUUM INTO ?`, partial); err != nil {
			return fmt.Errorf("cannot copy %s to %s: %w", d.path, path, err)
		}
		return os.Rename(partial, path)
	}
	if d.obstructed(ctx) != nil {
		return d.withoutWriting(copyOut)
	}
	// The readers' connections may not write, even to another file.
	return d.withPool("", copyOut)
}

// KeepSmall makes the file give back the space of what is deleted, from now on. The first call rewrites it.
func (d *DB) KeepSmall(ctx context.Context) error {
	if err := d.obstructed(ctx); err != nil {
		return d.explain(err)
	}
	var already bool
	if err := d.written.QueryRowContext(ctx, `PRAGMA auto_vacuum`).Scan(&already); err != nil || already {
		return d.explain(err)
	}
	if _, err := d.written.ExecContext(ctx, `PRAGMA auto_vacuum = FULL; VACUUM`); err != nil {
		return d.explain(err)
	}
	return d.Scrub(ctx)
}
