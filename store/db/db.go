// Package db opens turnfold's SQLite databases: pools, transactions, migrations and backups.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// DB is one database: a pool of readers and a single writer.
type DB struct {
	path          string
	options       Options
	read, written *pool
	obstacle      obstacle
	checkpointer  checkpointer
}

// Options says how to open a DB.
type Options struct {
	Migrations []Migration
	// Durable makes each write survive a power cut.
	Durable bool
	// IfDamaged tells the user what to do about a damaged file.
	IfDamaged string
	// IfRestored runs, before any migration, on a backup that is opened for the first time.
	IfRestored Migration
}

// Open opens or creates the database at path, and brings it up to date.
func Open(ctx context.Context, path string, options Options) (*DB, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	d := &DB{path: path, options: options}
	pragmas := []string{
		// Larger pages cost more than they save: each session dirties one in each of a dozen indexes.
		"page_size(4096)",
		// The log starts again before it reaches the size that it is cut back to, since writing over it is cheaper than growing it.
		"wal_autocheckpoint(4000)", "journal_size_limit(25165824)",
		"secure_delete(ON)", "temp_store(MEMORY)", "foreign_keys(ON)",
		// Without these, macOS leaves what was synced in the drive's own cache.
		"fullfsync(ON)", "checkpoint_fullfsync(ON)",
	}
	// The driver sorts pragmas, so a later one cannot override an earlier one.
	if options.Durable {
		pragmas = append(pragmas, "synchronous(FULL)")
	} else {
		pragmas = append(pragmas, "synchronous(NORMAL)")
	}
	var err error
	if d.written, err = openPool(path, 1, "_txlock=immediate", pragmas...); err != nil {
		return nil, err
	}
	if d.read, err = openPool(path, 2*runtime.GOMAXPROCS(0)+2, "", "query_only(ON)", "cache_size(-512)"); err != nil {
		return nil, errors.Join(err, d.written.Close())
	}
	if err := d.migrate(ctx); err != nil {
		return nil, errors.Join(d.explain(err), d.Close())
	}
	return d, nil
}

// create makes the file itself, since SQLite would make it readable by all.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder: %w", err)
	}
	// Closing a database that this process has open elsewhere would drop its locks.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot write to the data folder: %w", err)
	}
	return file.Close()
}

// suffixes end the names of a database's files, its log first.
var suffixes = []string{"-wal", "-shm", ""}

// Remove deletes a database with its log. The log goes first, since it would damage a new file of that name.
func Remove(path string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Close waits for running queries and closes the database.
func (d *DB) Close() error {
	d.checkpointer.running.Lock()
	defer d.checkpointer.running.Unlock()
	return errors.Join(d.read.Close(), d.written.Close())
}

// Read runs fn on the database as it is now.
func (d *DB) Read(ctx context.Context, fn func(*Tx) error) error {
	read := func(p *pool) error {
		tx, err := p.begin(ctx)
		if err != nil {
			return err
		}
		defer tx.rollback()
		return fn(tx)
	}
	if d.obstructed(ctx) != nil {
		return d.explain(d.withoutWriting(read))
	}
	return d.explain(read(d.read))
}

// Get runs one read that returns a value.
func Get[T any](ctx context.Context, d *DB, read func(*Tx) (T, error)) (value T, err error) {
	err = d.Read(ctx, func(tx *Tx) (err error) {
		value, err = read(tx)
		return err
	})
	return value, err
}

// Write runs fn, and keeps either all that it wrote or none. Its lock keeps out other processes' writes too.
func (d *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	if err := d.obstructed(ctx); err != nil {
		return d.explain(err)
	}
	tx, err := d.written.begin(ctx)
	if err != nil {
		return d.explain(err)
	}
	defer tx.rollback()
	if err := fn(tx); err != nil {
		return d.explain(err)
	}
	if err := tx.tx.Commit(); err != nil {
		return d.explain(err)
	}
	d.checkpointIfDue(tx.blobBytes)
	return nil
}

// Exec is a Write of one statement.
func (d *DB) Exec(ctx context.Context, query string, args ...any) error {
	return d.Write(ctx, func(tx *Tx) error { return tx.Exec(query, args...) })
}

func openPool(path string, size int, parameters string, pragmas ...string) (*pool, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("find the database: %w", err)
	}
	query := url.Values{"_pragma": append([]string{"busy_timeout(120000)"}, pragmas...)}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	address := url.URL{Scheme: "file", Path: path, RawQuery: query.Encode() + "&" + parameters}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &pool{DB: db}, nil
}
