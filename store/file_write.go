package store

import (
	"database/sql"
	"errors"
	"math"

	"turnfold/replay"
)

// FileWriter takes the sessions of one file. Several may be in use at once.
type FileWriter struct {
	Path string
	// Modified is the clock, in Unix milliseconds, of sessions that have none of their own.
	Modified int64
	// Appending says that events continue the stored sessions and do not replace them.
	Appending bool
	// ReadBefore says that the file may have stored sessions that it no longer holds.
	ReadBefore bool
	// Gone says whether another file has vanished, and so may have moved here. Nil says never.
	Gone func(path string) bool

	batch *Batch
	// forgot says that the file holds a session that the user has forgotten.
	forgot bool
	// lastOldKey is the highest key given out before this read.
	lastOldKey int64
	// kept lists the sessions that are still in the file and were not read again.
	kept []string
}

// File starts writing the sessions of a file.
func (b *Batch) File(file FileWriter) *FileWriter {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	file.batch, file.lastOldKey = b, b.sessionKey
	return &file
}

// Open starts or continues a session.
func (f *FileWriter) Open(head replay.Head) (*SessionWriter, error) {
	b := f.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	w := &SessionWriter{file: f, head: head, pending: borrowBuffer()}
	if f.Appending {
		err := b.get(`SELECT key FROM sessions WHERE path = ? AND own_id = ? AND NOT superseded`, args(f.Path, head.ID), &w.key)
		if err == nil {
			return w, w.resume()
		}
		if !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	if b.anyForgotten {
		err := b.get(`SELECT 1 FROM forgotten WHERE own_id = ? AND agent = ? AND path = ?`, args(head.ID, head.Agent, f.Path), new(int))
		if !errors.Is(err, ErrNotFound) {
			f.forgot = true
			return w, err
		}
	}
	b.sessionKey++
	w.key, w.builder = b.sessionKey, replay.NewBuilder(w.shelf)
	return w, nil
}

// Stamps gives the time of the newest record of each session that the file
// holds, by the agent's own id. No time is newer than a forgotten session's.
func (f *FileWriter) Stamps() (map[string]int64, error) {
	b := f.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	stamps := map[string]int64{}
	err := b.each(`SELECT own_id, own_updated FROM sessions WHERE path = ?1 AND NOT archived
		UNION ALL SELECT own_id, ?2 FROM forgotten WHERE path = ?1`, args(f.Path, int64(math.MaxInt64)), func(rows *sql.Rows) error {
		var id string
		var stamp int64
		err := rows.Scan(&id, &stamp)
		stamps[id] = stamp
		return err
	})
	return stamps, err
}

// Keep saves a session that is not written again from being archived.
func (f *FileWriter) Keep(ownID string) { f.kept = append(f.kept, ownID) }

// Title titles the session whose newest record is leaf, now or when it is read.
func (f *FileWriter) Title(leaf, title string) error {
	b := f.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	title = replay.Label(title)
	if err := b.exec(`REPLACE INTO leaf_titles VALUES (?, ?)`, leaf, title); err != nil {
		return err
	}
	return b.exec(`UPDATE sessions SET leaf_title = ?, revision = ? WHERE leaf = ?`, title, b.revision, leaf)
}

// Put writes a whole transcript and its subagents.
func (f *FileWriter) Put(transcript *replay.Transcript) error {
	w, err := f.Open(transcript.Head)
	for i := 0; err == nil && i < len(transcript.Events); i++ {
		err = w.Add(&transcript.Events[i])
	}
	if err == nil {
		err = w.Close(transcript.Head)
	}
	for i := 0; err == nil && i < len(transcript.Subagents); i++ {
		err = f.Put(transcript.Subagents[i])
	}
	return err
}
