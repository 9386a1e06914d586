package store

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// Scrub empties the write-ahead log, which still holds the pages of what was
// just deleted. While a long read is under way, a later checkpoint does it.
func (s *Store) Scrub(ctx context.Context) error {
	_, err := s.written.ExecContext(context.WithoutCancel(ctx), `PRAGMA busy_timeout = 2000; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 120000`)
	return s.explain(err)
}

// Backup writes a consistent copy to a new file, while others read and write.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err == nil {
		return fmt.Errorf("%s exists already", path)
	}
	if err := create(path); err != nil {
		return err
	}
	// The readers' connections may not write, even to another file.
	source, err := openPool(s.path, 1, "deferred", nil)
	if err != nil {
		return err
	}
	if _, err = source.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
		err = errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(path))
	}
	return errors.Join(err, source.Close())
}
