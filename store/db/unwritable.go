package db

import (
	"context"
	"errors"
	"os"
	"sync"

	sqlite3 "modernc.org/sqlite/lib"
)

// Even to read, SQLite writes an index of the write-ahead log beside the
// database. This file keeps a full disk and a read-only folder readable.

// obstacle is why the database could not be opened in the usual way.
type obstacle struct {
	// A process's connections share one index, so the two ways must not be open at once.
	sync.RWMutex
	cause error
}

func cannotWrite(err error) bool {
	switch codeOf(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return true
	}
	return false
}

// obstructed tries the usual way again, so that a server recovers by itself, and returns what still prevents it.
func (d *DB) obstructed(ctx context.Context) error {
	cause := func() error {
		d.obstacle.RLock()
		defer d.obstacle.RUnlock()
		return d.obstacle.cause
	}
	if cause() != nil && d.obstacle.TryLock() {
		if d.mayWrite() && d.written.PingContext(ctx) == nil {
			d.obstacle.cause = nil
		}
		d.obstacle.Unlock()
	}
	return cause()
}

// mayWrite looks at the files' permissions, since SQLite would open them read-only in silence, and stay so.
// No connection may be open: closing a file drops this process's locks on it.
func (d *DB) mayWrite() bool {
	for _, suffix := range suffixes {
		file, err := os.OpenFile(d.path+suffix, os.O_RDWR, 0)
		if err == nil {
			err = file.Close()
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return false
		}
	}
	return true
}

// withoutWriting lends a pool that is good for one read only, as it may not see later writes.
func (d *DB) withoutWriting(use func(*pool) error) error {
	d.obstacle.RLock()
	defer d.obstacle.RUnlock()
	// An immutable database needs no other file, but its log would be ignored.
	parameters := "mode=ro&immutable=1"
	if log, err := os.Stat(d.path + "-wal"); err == nil && log.Size() > 0 {
		parameters = "mode=ro&readonly_shm=1"
	}
	return d.withPool(parameters, use)
}

func (d *DB) withPool(parameters string, use func(*pool) error) error {
	p, err := openPool(d.path, 1, parameters)
	if err != nil {
		return err
	}
	defer p.Close()
	return use(p)
}
