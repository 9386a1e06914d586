package disk

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
)

// JournalSuffix ends the name of the file that takes a database's writes.
const JournalSuffix = "-wal"

// ErrBusy says that a database or a document cannot be read just now, though nothing is wrong with it.
var ErrBusy = errors.New("its agent is in the middle of writing to it")

// Journal describes the journal of the database at path, or is nil if there is none.
func Journal(path string) fs.FileInfo {
	if formats.HasUsualExtension(path) {
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(path)
	info, _ := os.Stat(cmp.Or(resolved, path) + JournalSuffix)
	return info
}

// SplitDatabase visits the chats of an agent's database, as they were last committed.
func SplitDatabase(ctx context.Context, name string, last map[string]string, visit func(formats.Part) error) error {
	path, err := filepath.EvalSymlinks(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return err
	}
	parameters, locks, err := harmlessParameters(path)
	if err != nil {
		return err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters.Encode()}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return foreign(err)
	}
	defer db.Close()
	before := lastWrite(path)
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return foreign(err)
	}
	defer func() { _ = tx.Rollback() }()
	s := snapshot{tx, map[string]*sql.Stmt{}}
	return formats.SplitDatabase(name, s.query, last, func(part formats.Part) error {
		// Without locks, only an untouched file shows that the rows belong together.
		if part.Content != nil && !locks && lastWrite(path) != before {
			return ErrBusy
		}
		return visit(part)
	})
}

// harmlessParameters keep SQLite from making or changing the files beside a database,
// which it does even in read-only mode. Locks says that it still keeps writers' changes out.
func harmlessParameters(path string) (parameters url.Values, locks bool, err error) {
	parameters = url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(1000)"}}
	usesJournal, err := isWriteAhead(path)
	switch {
	case err != nil || !usesJournal:
		return parameters, true, err
	case !Exists(path + JournalSuffix):
		parameters.Set("immutable", "1")
		return parameters, false, nil
	case Exists(path + "-shm"):
		parameters.Set("readonly_shm", "1")
		return parameters, true, nil
	}
	// In exclusive mode the journal's index is kept in memory, and this file system takes no lock for it.
	parameters.Add("_pragma", "locking_mode(EXCLUSIVE)")
	parameters.Set("vfs", "unix-none")
	if runtime.GOOS == "windows" {
		parameters.Set("vfs", "win32-none")
	}
	return parameters, false, nil
}

func isWriteAhead(path string) (bool, error) {
	const versionAt, writeAheadVersion = 19, 2
	file, _, err := Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	var version [1]byte
	_, _ = file.ReadAt(version[:], versionAt) // SQLite reports a file that is too short
	return version[0] == writeAheadVersion, nil
}

func lastWrite(path string) (times [2]int64) {
	for i, name := range []string{path, path + JournalSuffix} {
		if info, err := os.Stat(name); err == nil {
			times[i] = info.ModTime().UnixNano()
		}
	}
	return times
}

type snapshot struct {
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

func (s snapshot) query(text string, arguments []any, visit func(reader.Row) error) (err error) {
	statement := s.prepared[text]
	if statement == nil {
		if statement, err = s.tx.Prepare(text); err != nil {
			return foreign(err)
		}
	}
	// A statement runs once at a time, and visit may ask the same again.
	delete(s.prepared, text)
	defer func() { s.prepared[text] = statement }()
	rows, err := statement.Query(arguments...)
	if err != nil {
		return foreign(err)
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	if err != nil {
		return foreign(err)
	}
	row, targets := reader.Row{Columns: columns, Values: make([]any, len(columns))}, make([]any, len(columns))
	for i := range targets {
		targets[i] = &row.Values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return foreign(err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return foreign(rows.Err())
}

// foreign hides an error's type, so that nobody takes it for a fault of turnfold's own database.
func foreign(err error) error {
	cause, fromSQLite := errors.AsType[*sqlite.Error](err)
	switch {
	case !fromSQLite:
		return err
	case cause.Code()&0xff == sqlite3.SQLITE_BUSY, cause.Code() == sqlite3.SQLITE_READONLY_ROLLBACK:
		return ErrBusy
	}
	return errors.New("the database cannot be read: " + err.Error())
}
