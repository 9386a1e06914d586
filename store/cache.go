// Package store is the cache: the sessions, turns and totals that are derived from the archive.
// It can be deleted at any time, and all writes to the archive go through it, so that the two stay in step.
package store

//go:generate go run ./stamp/write

import (
	"context"
	_ "embed" // for the schema
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"turnfold/store/archive"
	"turnfold/store/db"
)

//go:embed schema.sql
var schema string

var errOtherSchema = errors.New("the cache has another schema")

// Cache is cache.db, and the archive that it follows.
type Cache struct {
	Archive *archive.Archive

	db *db.DB
	// scope is a JSON list of the paths whose sessions are visible, or nil for all.
	scope any

	mutex   sync.Mutex
	changed chan struct{}

	facetCounts facetCounts
	unsettled   atomic.Pointer[unsettled]
}

// Open opens the cache at path, and makes a new one if that is missing, damaged or another release's.
// With a scope, readers see only sessions from those files and folders.
func Open(ctx context.Context, path string, from *archive.Archive, scope []string) (*Cache, error) {
	c := &Cache{Archive: from, changed: make(chan struct{}), scope: encodeScope(scope)}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		// Whoever deleted it may have left its log.
		removeOrphanedLog(path)
	}
	err := c.open(ctx, path)
	if db.IsCorrupt(err) || errors.Is(err, db.ErrNewer) || errors.Is(err, errOtherSchema) {
		if err = db.Remove(path); err == nil {
			err = c.open(ctx, path)
		}
	}
	return c, err
}

func removeOrphanedLog(path string) {
	// A process that is creating the database makes it before its log, so the log is looked for first.
	if _, err := os.Stat(path + "-shm"); err == nil {
		if _, err := os.Stat(path); err != nil {
			_ = db.Remove(path) // opening reports what is in the way
		}
	}
}

func (c *Cache) open(ctx context.Context, path string) (err error) {
	hash := int64(xxh3.HashString(schema))
	create := func(tx *db.Tx) error {
		return errors.Join(tx.Script(schema), tx.Exec(`INSERT INTO state VALUES (0, 0, 0, 0, 0, 0, ?)`, hash))
	}
	c.db, err = db.Open(ctx, path, db.Options{Migrations: []db.Migration{create}, IfDamaged: "delete it, and it is rebuilt with nothing lost"})
	if err != nil {
		return err
	}
	err = c.db.Read(ctx, func(tx *db.Tx) error {
		var stored int64
		if err := tx.Get(`SELECT schema FROM state`, nil, &stored); err != nil || stored == hash {
			return err
		}
		return errOtherSchema
	})
	if err != nil {
		return errors.Join(err, c.db.Close())
	}
	return nil
}

// Close waits for running queries and closes the cache, but not the archive.
func (c *Cache) Close() error { return c.db.Close() }

// Changed returns a channel that closes at this process's next write.
func (c *Cache) Changed() <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.changed
}

// Notify wakes those who wait on Changed.
func (c *Cache) Notify() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	close(c.changed)
	c.changed = make(chan struct{})
}

// Tx is a consistent read of the cache.
type Tx struct {
	// SQL is for the search index, which lives in the same database.
	SQL   *db.Tx
	ctx   context.Context
	cache *Cache
}

// Read runs fn on the cache as it is now.
func (c *Cache) Read(ctx context.Context, fn func(*Tx) error) error {
	return c.db.Read(ctx, func(tx *db.Tx) error { return fn(&Tx{tx, ctx, c}) })
}

// Get runs one read that returns a value.
func Get[T any](ctx context.Context, c *Cache, read func(*Tx) (T, error)) (T, error) {
	return db.Get(ctx, c.db, func(tx *db.Tx) (T, error) { return read(&Tx{tx, ctx, c}) })
}

// Revision goes up with every write.
func (t *Tx) Revision() (int64, error) {
	return db.First(t.SQL, `SELECT revision FROM state`, nil, db.ScanOne[int64])
}
