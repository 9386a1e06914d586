package db

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that callers tell apart.
var (
	// ErrNotFound says that no stored thing has the name asked for.
	ErrNotFound = errors.New("not found")
	// ErrDamaged says that one stored value cannot be decoded. The rest of the database may be fine.
	ErrDamaged = errors.New("stored data is damaged")
	// ErrNewer says that a database has migrations that this program lacks.
	ErrNewer = errors.New("was written by a newer turnfold")
)

// Refusal is a request that cannot be met, with a reason that is safe to show.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

// Refuse formats a Refusal.
func Refuse(format string, values ...any) error { return &Refusal{fmt.Sprintf(format, values...)} }

// Fault is a failure of a database itself, as opposed to one of a file being read.
type Fault struct {
	Advice string
	Err    error
}

func (f *Fault) Error() string { return fmt.Sprintf("%s (%v)", f.Advice, f.Err) }
func (f *Fault) Unwrap() error { return f.Err }

// IsFault says whether err is or wraps a Fault.
func IsFault(err error) bool {
	_, is := errors.AsType[*Fault](err)
	return is
}

// IsCorrupt says whether SQLite found the file itself damaged.
func IsCorrupt(err error) bool {
	return codeOf(err) == sqlite3.SQLITE_CORRUPT || codeOf(err) == sqlite3.SQLITE_NOTADB
}

// IgnoreNotFound is nil for ErrNotFound, and otherwise err.
func IgnoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// codeOf is an SQLite error's primary code, and 0 for any other error.
func codeOf(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return 0
}

// explain says what an SQLite error means for the user.
func (d *DB) explain(err error) error {
	if IsFault(err) {
		return err
	}
	advice := "cannot use " + d.path
	switch codeOf(err) {
	case 0, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_CONSTRAINT:
		return err
	case sqlite3.SQLITE_FULL:
		advice = "the disk that holds " + d.path + " is full; free some space"
	case sqlite3.SQLITE_IOERR:
		advice += "; its disk may be full or failing"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		advice = "cannot write to " + d.path + "; check its permissions and its folder's, or choose another folder with --data"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		advice = d.path + " is damaged and has been left as it is; " + d.options.IfDamaged
	case sqlite3.SQLITE_BUSY:
		advice = "another process has been writing to " + d.path + " for too long"
	}
	return &Fault{advice, err}
}
