package db

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
)

func TestBlobsOutliveTheirRows(t *testing.T) {
	d, err := Open(t.Context(), filepath.Join(t.TempDir(), "test.db"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	blobs, err := Get(t.Context(), d, func(tx *Tx) ([]Blob, error) {
		const query = `SELECT CAST(value AS BLOB) FROM json_each('["one", "two", "six"]')`
		return Collect(tx, query, nil, func(rows *sql.Rows, b *Blob) error { return rows.Scan(b) })
	})
	if got := fmt.Sprintf("%s", blobs); err != nil || got != "[one two six]" {
		t.Errorf("got %s, %v", got, err)
	}
}
