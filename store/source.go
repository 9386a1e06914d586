package store

import (
	"database/sql"
	"encoding/json"
	"errors"
)

// Source is a file as it was when last read.
type Source struct {
	Path string
	Size int64
	// Modified is in Unix nanoseconds.
	Modified int64
	Format   string
	Version  int
	// Problem says why the file gave no session.
	Problem string

	// The rest is where reading stopped.
	Offset     int64
	Sample     uint64
	Unfinished bool
	State      []byte
}

const selectSources = `SELECT path, size, modified, format, version, problem, offset, sample, unfinished FROM sources `

func scanSource(rows *sql.Rows, s *Source) error {
	var sample int64
	err := rows.Scan(&s.Path, &s.Size, &s.Modified, &s.Format, &s.Version, &s.Problem, &s.Offset, &sample, &s.Unfinished)
	s.Sample = uint64(sample)
	return err
}

// Sources lists every file that was read, without its State.
func (v *View) Sources() ([]Source, error) {
	return collect(v.transaction, selectSources, nil, scanSource)
}

// Problems lists the files in scope that gave no session.
func (v *View) Problems() ([]Source, error) {
	return collect(v.transaction, selectSources+`AS sessions WHERE problem <> '' AND `+inScope, args(v.store.scope), scanSource)
}

// Source returns a file without its State. One that was never read has only its Path.
func (v *View) Source(path string) (Source, error) {
	found, err := collect(v.transaction, selectSources+`WHERE path = ?`, args(path), scanSource)
	if err != nil || len(found) == 0 {
		return Source{Path: path}, err
	}
	return found[0], nil
}

// SourcesAt returns, by path and without their State, those of the files that have been read.
func (v *View) SourcesAt(paths []string) (map[string]Source, error) {
	found, err := collect(v.transaction, selectSources+`WHERE path IN (SELECT CAST(unhex(value) AS TEXT) FROM json_each(?))`, args(hexList(paths)), scanSource)
	sources := make(map[string]Source, len(found))
	for _, source := range found {
		sources[source.Path] = source
	}
	return sources, err
}

// ReaderState returns a file's State, or nil if it has none.
func (b *Batch) ReaderState(path string) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var state []byte
	switch err := b.get(`SELECT state FROM reader_states WHERE path = ?`, args(path), &state); {
	case errors.Is(err, ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return decompress(state, nil)
}

// Finish records that the file has been read. After a fresh read, the sessions
// that it no longer holds are archived.
func (f *FileWriter) Finish(source Source) error {
	b := f.batch
	// A reader's state can quote the chat, which must not outlive being forgotten.
	if f.forgot {
		source.Offset, source.State = 0, nil
	}
	if err := b.SaveSource(source); err != nil || f.Appending || !f.ReadBefore {
		return err
	}
	kept, _ := json.Marshal(append([]string{}, f.kept...)) // never null, which NOT IN would match nothing against
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.archive(`path = ? AND key <= ? AND own_id NOT IN (SELECT value FROM json_each(?))`, f.Path, f.lastOldKey, string(kept))
}

// SaveSource records a file and leaves its sessions as they are.
func (b *Batch) SaveSource(s Source) error {
	state := compress(s.State, nil)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	err := b.exec(`REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		s.Path, s.Size, s.Modified, s.Format, s.Version, s.Problem, s.Offset, int64(s.Sample), s.Unfinished)
	if err != nil || s.Offset == 0 {
		return err
	}
	return b.exec(`REPLACE INTO reader_states VALUES (?, ?)`, s.Path, state)
}

// Archive records that a file is gone. Its sessions stay.
func (b *Batch) Archive(path string) error {
	if err := b.archive(`path = ?`, path); err != nil {
		return err
	}
	return b.execAll([]string{`DELETE FROM sources WHERE path = ?`, `DELETE FROM reader_states WHERE path = ?`}, path)
}
