package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// pool keeps prepared statements, which the driver does not do by itself.
type pool struct {
	*sql.DB
	// prepared maps SQL to its statement, or to nil until one is prepared.
	prepared sync.Map
}

type transaction struct {
	ctx  context.Context
	tx   *sql.Tx
	pool *pool
	// bound holds the statements that this transaction has used.
	bound map[string]*sql.Stmt
	// unprepared lists the SQL that the pool has no statement for.
	unprepared []string
}

func (p *pool) begin(ctx context.Context) (*transaction, error) {
	conn, err := p.BeginTx(context.WithoutCancel(ctx), nil)
	return &transaction{ctx: ctx, tx: conn, pool: p, bound: map[string]*sql.Stmt{}}, err
}

// rollback ends the transaction if a commit has not. Only then can the pool
// prepare, as it may have no other connection.
func (t *transaction) rollback() {
	_ = t.tx.Rollback()
	for _, query := range t.unprepared {
		if statement, err := t.pool.PrepareContext(t.ctx, query); err == nil {
			if _, raced := t.pool.prepared.LoadOrStore(query, statement); raced {
				_ = statement.Close()
			}
		}
	}
}

// statement checks for cancellation itself: given a context, the driver starts
// a goroutine for every query.
func (t *transaction) statement(query string) (*sql.Stmt, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	statement := t.bound[query]
	if statement != nil {
		return statement, nil
	}
	if shared, found := t.pool.prepared.Load(query); found {
		statement = t.tx.Stmt(shared.(*sql.Stmt))
	} else {
		var err error
		if statement, err = t.tx.Prepare(query); err != nil {
			return nil, err
		}
		t.unprepared = append(t.unprepared, query)
	}
	t.bound[query] = statement
	return statement, nil
}

func (t *transaction) exec(query string, args ...any) error {
	statement, err := t.statement(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

// execAll runs several statements that take the same arguments.
func (t *transaction) execAll(queries []string, args ...any) error {
	for _, query := range queries {
		if err := t.exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}

// get scans one row, or returns ErrNotFound.
func (t *transaction) get(query string, args []any, into ...any) error {
	statement, err := t.statement(query)
	if err == nil {
		err = statement.QueryRow(args...).Scan(into...)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// each calls visit for every row.
func (t *transaction) each(query string, args []any, visit func(*sql.Rows) error) error {
	statement, err := t.statement(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// collect scans every row into a T.
func collect[T any](t *transaction, query string, args []any, scan func(*sql.Rows, *T) error) ([]T, error) {
	var items []T
	err := t.each(query, args, func(rows *sql.Rows) error {
		items = append(items, *new(T))
		return scan(rows, &items[len(items)-1])
	})
	return items, err
}

func scanOne[T any](rows *sql.Rows, into *T) error { return rows.Scan(into) }

func args(values ...any) []any { return values }

// hexList passes strings as one JSON argument. They are in hex, since a path need not be UTF-8.
func hexList(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = `"` + hex.EncodeToString([]byte(text)) + `"`
	}
	return "[" + strings.Join(items, ",") + "]"
}

// orNull stores an empty string as NULL, which partial indexes skip.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Fault is a failure of the database itself, as opposed to one of a file being read.
type Fault struct {
	Advice string
	Err    error
}

func (f *Fault) Error() string { return fmt.Sprintf("%s (%v)", f.Advice, f.Err) }
func (f *Fault) Unwrap() error { return f.Err }

// codeOf is an SQLite error's primary code, and 0 for any other error.
func codeOf(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return 0
}

// explain says what an SQLite error means for the user.
func (s *Store) explain(err error) error {
	if _, explained := errors.AsType[*Fault](err); explained {
		return err
	}
	advice := "cannot use " + s.path
	switch codeOf(err) {
	case 0, sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_CONSTRAINT:
		return err
	case sqlite3.SQLITE_FULL:
		advice = "the disk that holds " + s.path + " is full; free some space"
	case sqlite3.SQLITE_IOERR:
		advice += "; its disk may be full or failing"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		advice = "cannot write to " + s.path + "; check its permissions and its folder's, or choose another folder with --data"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		advice = s.path + " is damaged and has been left as it is; restore a backup, or move it away to start afresh"
	case sqlite3.SQLITE_BUSY:
		advice = "another process has been writing to " + s.path + " for too long"
	}
	return &Fault{advice, err}
}
