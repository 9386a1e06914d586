package formats

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"turnfold/replay/formats/reader"
)

const sqliteMagic = "SQLite format 3\x00"

// JournalSuffix ends the name of the file that takes a database's writes.
const JournalSuffix = "-wal"

// Journal describes the journal of the database at path, or is nil if there is none.
func Journal(path string) fs.FileInfo {
	if hasUsualExtension(path) {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(path)
	info, _ := os.Stat(cmp.Or(resolved, path) + JournalSuffix)
	return info
}

// database is an agent's own, which may be writing to it.
type database struct {
	*sql.DB
	path string
	// unlocked is the file as it was when opened without locks, or nil.
	unlocked fs.FileInfo
}

func (s *Source) beginDatabase() (err error) {
	if s.database, err = openDatabase(s.path); err != nil {
		return err
	}
	for _, format := range table {
		if format.ClaimsDatabase == nil {
			continue
		}
		if claimed, err := format.ClaimsDatabase(s.database.DB); err != nil || claimed {
			s.format = format
			return foreign(err)
		}
	}
	return ErrNotTranscript
}

// openDatabase keeps SQLite from making or changing the files beside a database,
// which it does even in read-only mode.
func openDatabase(path string) (*database, error) {
	path, err := filepath.EvalSymlinks(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	d := &database{path: path}
	query := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(5000)"}}
	if _, err := os.Stat(path + JournalSuffix); err != nil {
		query.Set("immutable", "1")
		if d.unlocked, err = os.Stat(path); err != nil {
			return nil, err
		}
	} else if _, err := os.Stat(path + "-shm"); err == nil {
		query.Set("readonly_shm", "1")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	if d.DB, err = sql.Open("sqlite", address.String()); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *database) read(ctx context.Context, format *reader.Format, out *reader.Out) error {
	tx, err := d.BeginTx(ctx, nil)
	if err == nil {
		err = format.ReadDatabase(tx, out)
		_ = tx.Rollback()
	}
	if err = cmp.Or(ctx.Err(), out.Err(), foreign(err)); err != nil || d.unlocked == nil {
		return err
	}
	if now, err := os.Stat(d.path); err == nil && !now.ModTime().Equal(d.unlocked.ModTime()) {
		return errors.New("the database changed while it was being read")
	}
	return nil
}

// foreign hides an error's type, so that nobody takes it for a fault of turnfold's own database.
func foreign(err error) error {
	if err == nil {
		return nil
	}
	return errors.New("the database cannot be read: " + err.Error())
}
