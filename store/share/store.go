package share

import (
	"context"
	_ "embed" // for the schema
	"errors"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"turnfold/store/chunk"
	"turnfold/store/db"
	"turnfold/store/released"
)

//go:embed migrations/0003_own_schema.sql
var schema string

//go:embed migrations/0004_destinations.sql
var destinations string

//go:embed migrations/0005_team.sql
var team string

// Store is shares.db. It holds only what the readers of links may see, and shares no type with the owner's own sessions.
type Store struct {
	db   *db.DB
	path string
	// opened keeps the turns of the snapshots that were read last.
	opened  *lru.Cache[snapshotKey, []SharedSession]
	opening singleflight.Group
}

// OpenStore opens or creates shares.db.
func OpenStore(ctx context.Context, path string) (*Store, error) {
	const keptSnapshots = 256
	opened, err := db.Open(ctx, path, db.Options{
		Migrations: migrations(), Durable: true, IfRestored: restore,
		IfDamaged: "restore a backup, or move it away, which ends every link",
	})
	if err != nil {
		return nil, err
	}
	// A damaged file is better reported now than when a reader opens a link.
	if err := opened.Read(ctx, func(tx *db.Tx) error { return tx.Get(`SELECT count(*) FROM publishers`, nil, new(int)) }); err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	// On a full disk this waits for a later start.
	_ = opened.KeepSmall(ctx)
	cache, _ := lru.New[snapshotKey, []SharedSession](keptSnapshots) // the size is positive
	return &Store{db: opened, path: path, opened: cache}, nil
}

// migrations leaves the first two steps empty, since toOwnSchema takes in both schemas of the first release.
func migrations() []db.Migration {
	none := func(*db.Tx) error { return nil }
	return []db.Migration{none, none, toOwnSchema, db.Script(destinations), db.Script(team)}
}

// toOwnSchema also moves the snapshots out of the tables that the first release kept them in.
func toOwnSchema(tx *db.Tx) error {
	if err := tx.Script(schema + pausedTable); err != nil {
		return err
	}
	return released.MoveSnapshots(tx, func(link int64, member int, head []byte, chunks []chunk.Chunk) error {
		if err := tx.Exec(insertHead, link, member, head); err != nil {
			return err
		}
		for _, c := range chunks {
			if err := tx.Exec(insertChunk, link, member, c.FirstSeq, db.Compress(c.Records, nil)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Setting returns a stored value, or db.ErrNotFound.
func (s *Store) Setting(ctx context.Context, name string) (string, error) {
	return db.Get(ctx, s.db, func(tx *db.Tx) (string, error) {
		return db.First(tx, `SELECT value FROM settings WHERE name = ?`, db.Args(name), db.ScanOne[string])
	})
}

// Set stores a value, unless it is there already.
func (s *Store) Set(ctx context.Context, name, value string) error {
	if current, _ := s.Setting(ctx, name); current == value {
		return nil
	}
	return s.db.Exec(ctx, `REPLACE INTO settings VALUES (?, ?)`, name, value)
}
