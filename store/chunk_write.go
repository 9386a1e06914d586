package store

import (
	"database/sql"

	"turnfold/store/db"
)

func (b *Batch) insertChunks(session int64, chunks []Chunk) error {
	for _, c := range chunks {
		if err := b.insertChunk(session, 0, c); err != nil {
			return err
		}
	}
	return nil
}

// replaceChunks makes a copy's chunks the given ones, and returns those that it had to write. With reuse, it keeps those that are the same.
func (b *Batch) replaceChunks(session, version int64, chunks []Chunk, reuse bool) (written []Chunk, err error) {
	type place struct {
		firstSeq int
		hash     int64
	}
	stored := map[place]int64{}
	const query = `SELECT first_seq, hash, id FROM chunks WHERE session = ? AND version = ?`
	err = b.SQL.Each(query, db.Args(session, version), func(rows *sql.Rows) error {
		var at place
		var id int64
		err := rows.Scan(&at.firstSeq, &at.hash, &id)
		stored[at] = id
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, c := range chunks {
		if at := (place{c.firstSeq, c.hash}); reuse && stored[at] != 0 {
			delete(stored, at)
			continue
		}
		if err := b.insertChunk(session, version, c); err != nil {
			return nil, err
		}
		written = append(written, c)
	}
	for _, id := range stored {
		if err := b.deleteChunk(id); err != nil {
			return nil, err
		}
	}
	return written, nil
}

func (b *Batch) insertChunk(session, version int64, c Chunk) error {
	makeRoom(len(c.data))
	b.chunkID++
	if err := b.SQL.Exec(`INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?)`, b.chunkID, session, version, c.firstSeq, c.size, c.hash); err != nil {
		return err
	}
	return b.SQL.Exec(`INSERT INTO chunk_data VALUES (?, ?, ?)`, b.chunkID, c.marks, c.data)
}

func (b *Batch) deleteChunk(id int64) error { return b.SQL.Exec(`DELETE FROM chunks WHERE id = ?`, id) }
