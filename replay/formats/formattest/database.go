package formattest

import (
	"database/sql"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

// Exec runs SQL on the database at path, which it makes if need be.
func Exec(t testing.TB, path, script string, arguments ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=synchronous(OFF)")
	check(t, err)
	defer db.Close()
	_, err = db.Exec(script, arguments...)
	check(t, err)
}
