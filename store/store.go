// Package store keeps parsed sessions in SQLite.
package store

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
	"sync"

	_ "modernc.org/sqlite" // the driver
)

// ErrNotFound says that no stored thing has the name asked for.
var ErrNotFound = errors.New("not found")

// Store is one database: a pool of readers and a single writer.
type Store struct {
	path          string
	read, written *pool
	// scope is a JSON list of the paths whose sessions are visible, or nil for all.
	scope    any
	obstacle obstacle

	mutex   sync.Mutex
	changed chan struct{}
	facets  Facets

	catalogue    catalogue
	checkpointer checkpointer
}

// Options says how to open a Store.
type Options struct {
	// Durable makes each write survive a power cut.
	Durable bool
	// Scope limits what readers see to sessions from these files and folders.
	Scope []string
}

// Open opens or creates the database at path, and brings it up to date.
func Open(ctx context.Context, path string, options Options) (*Store, error) {
	if err := create(path); err != nil {
		return nil, err
	}
	s := &Store{path: path, changed: make(chan struct{}), scope: encodeScope(options.Scope)}
	pragmas := []string{"page_size(8192)", "journal_size_limit(16777216)", "wal_autocheckpoint(6000)", "secure_delete(ON)", "temp_store(MEMORY)"}
	// The driver sorts pragmas, so a later one cannot override an earlier one.
	if options.Durable {
		pragmas = append(pragmas, "synchronous(FULL)")
	} else {
		pragmas = append(pragmas, "synchronous(NORMAL)")
	}
	var err error
	if s.written, err = openPool(path, 1, "_txlock=immediate", pragmas...); err != nil {
		return nil, err
	}
	if s.read, err = openPool(path, 2*runtime.GOMAXPROCS(0)+2, "", "query_only(ON)"); err == nil {
		if err = s.migrate(ctx); err == nil {
			err = s.rebuildOutdated(ctx)
		}
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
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

// Close waits for running queries and closes the database.
func (s *Store) Close() error {
	s.checkpointer.running.Lock()
	defer s.checkpointer.running.Unlock()
	var err error
	if s.read != nil {
		err = s.read.Close()
	}
	return errors.Join(err, s.written.Close())
}

// Changed returns a channel that closes at this process's next write.
func (s *Store) Changed() <-chan struct{} {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.changed
}

// Notify wakes those who wait on Changed.
func (s *Store) Notify() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// View is a consistent read of the store.
type View struct {
	*transaction
	store *Store
}

// Read runs fn on the store as it is now.
func (s *Store) Read(ctx context.Context, fn func(*View) error) error {
	read := func(p *pool) error {
		tx, err := p.begin(ctx)
		if err != nil {
			return err
		}
		defer tx.rollback()
		return fn(&View{tx, s})
	}
	if s.obstructed(ctx) != nil {
		return s.explain(s.withoutWriting(read))
	}
	return s.explain(read(s.read))
}

// Get runs one read that returns a value.
func Get[T any](ctx context.Context, s *Store, read func(*View) (T, error)) (value T, err error) {
	err = s.Read(ctx, func(v *View) (err error) {
		value, err = read(v)
		return err
	})
	return value, err
}

// Revision goes up with every write.
func (v *View) Revision() (revision int64, err error) {
	err = v.get(`SELECT revision FROM counters`, nil, &revision)
	return revision, err
}

// Batch is a write in progress. Its lock keeps out other processes' writes too.
type Batch struct {
	View
	// mutex lets several files be written at once.
	mutex                         sync.Mutex
	revision, sessionKey, chunkID int64
	anyForgotten                  bool
	listChanged                   bool
	// background counts the chunks that are still being stored.
	background sync.WaitGroup
	// families holds the sessions whose subagents must be linked and totalled.
	families map[family]bool
}

// Write runs fn, and keeps either all that it wrote or none.
func (s *Store) Write(ctx context.Context, fn func(*Batch) error) error {
	if err := s.obstructed(ctx); err != nil {
		return s.explain(err)
	}
	tx, err := s.written.begin(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer tx.rollback()
	b := &Batch{View: View{tx, s}, families: map[family]bool{}}
	const counters = `SELECT revision + 1, session_key, chunk_id, EXISTS (SELECT 1 FROM forgotten) FROM counters`
	if err = b.get(counters, nil, &b.revision, &b.sessionKey, &b.chunkID, &b.anyForgotten); err == nil {
		err = fn(b)
		b.background.Wait()
	}
	if err == nil {
		err = b.commit()
	}
	if err == nil {
		s.Notify()
		s.checkpointIfDue()
	}
	return s.explain(err)
}

func (b *Batch) commit() error {
	if err := b.settleFamilies(); err != nil {
		return err
	}
	err := b.exec(`UPDATE counters SET revision = ?1, session_key = ?2, list_revision = iif(?3, ?1, list_revision), chunk_id = ?4`,
		b.revision, b.sessionKey, b.listChanged, b.chunkID)
	if err != nil {
		return err
	}
	return b.tx.Commit()
}

func openPool(path string, size int, parameters string, pragmas ...string) (*pool, error) {
	query := url.Values{"_pragma": append([]string{"busy_timeout(120000)"}, pragmas...)}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode() + "&" + parameters}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &pool{DB: db}, nil
}
