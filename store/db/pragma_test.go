package db

import (
	"path/filepath"
	"testing"
)

// SQLite ignores a misspelt pragma.
func TestPragmasTakeEffect(t *testing.T) {
	for durable, own := range map[bool]map[string]string{
		false: {"synchronous": "1", "secure_delete": "1"},
		true:  {"synchronous": "2", "secure_delete": "1"},
	} {
		d, err := Open(t.Context(), filepath.Join(t.TempDir(), "a #1 100% é.db"), Options{Durable: durable})
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		if err := d.Scrub(t.Context()); err != nil {
			t.Fatal(err)
		}
		check := func(p *pool, pragmas map[string]string) {
			for name, want := range pragmas {
				var got string
				if err := p.QueryRow("PRAGMA " + name).Scan(&got); err != nil || got != want {
					t.Errorf("with Durable %v, %s is %q (%v), want %q", durable, name, got, err, want)
				}
			}
		}
		check(d.written, own)
		check(d.written, map[string]string{"journal_mode": "wal", "page_size": "4096", "busy_timeout": "120000",
			"journal_size_limit": "25165824", "wal_autocheckpoint": "4000", "foreign_keys": "1", "fullfsync": "1"})
		check(d.read, map[string]string{"query_only": "1", "busy_timeout": "120000"})
	}
}
