package e2e

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
)

var zstdMagic = []byte("\x28\xb5\x2f\xfd")

func (w *world) storedShares() string { return w.stored("shares.db") }

// storedAnywhere is all that could be read out of the data folder's databases.
func (w *world) storedAnywhere() string {
	return w.stored("archive.db") + w.stored("cache.db") + w.stored("shares.db")
}

// stored returns the bytes of a database and its log, and every value that unpacks. It unpacks
// zstd wherever the files have it, so that what was deleted and not erased is found too.
func (w *world) stored(name string) string {
	w.t.Helper()
	decoder, err := zstd.NewReader(nil)
	must(w.t, err)
	defer decoder.Close()
	var all bytes.Buffer
	add := func(data []byte) {
		all.Write(data)
		for rest := data; ; rest = rest[1:] {
			frame := bytes.Index(rest, zstdMagic)
			if frame < 0 {
				break
			}
			rest = rest[frame:]
			// It gives what comes before the bytes that are no frame.
			unpacked, _ := decoder.DecodeAll(rest, nil)
			all.Write(unpacked)
		}
		if size, err := s2.DecodedLen(data); err == nil && size < 1<<24 {
			unpacked, _ := s2.Decode(nil, data)
			all.Write(unpacked)
		}
	}
	path := filepath.Join(w.data, name)
	for _, suffix := range []string{"", "-wal"} {
		if content, err := os.ReadFile(path + suffix); err == nil {
			add(content)
		}
	}
	db, err := sql.Open("sqlite", path)
	must(w.t, err)
	defer db.Close()
	w.eachValue(db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'`, func(table []byte) {
		w.eachValue(db, `SELECT * FROM "`+string(table)+`"`, add)
	})
	return all.String()
}

func (w *world) eachValue(db *sql.DB, query string, use func([]byte)) {
	rows, err := db.Query(query)
	must(w.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(w.t, err)
	for rows.Next() {
		values, targets := make([][]byte, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		must(w.t, rows.Scan(targets...))
		for _, value := range values {
			use(value)
		}
	}
	must(w.t, rows.Err())
}
