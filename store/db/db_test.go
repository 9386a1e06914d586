package db

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPathMayBeRelative(t *testing.T) {
	t.Chdir(t.TempDir())
	d, err := Open(t.Context(), filepath.Join("backup", "a.db"), Options{Migrations: []Migration{Script(`CREATE TABLE a (b)`)}})
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Close(); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Join("backup", "a.db")); err != nil || info.Size() == 0 {
		t.Errorf("the database was not written where it was named: %v", err)
	}
}
