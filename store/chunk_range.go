package store

import (
	"database/sql"

	"turnfold/store/chunk"
	"turnfold/store/db"
)

// EachChunk unpacks the chunks with ids from first to last, in order and each over the one before.
// It passes over a damaged one, so that one session cannot stop a search. Opening the session mends it.
func (t *Tx) EachChunk(first, last int64, visit func(id, version int64, events chunk.Chunk)) error {
	const query = `SELECT id, version, first_seq, size, hash, iif(size > ?, NULL, data)
		FROM chunks JOIN chunk_data USING (id) WHERE id BETWEEN ? AND ? ORDER BY id`
	var buffer []byte
	return t.SQL.Each(query, db.Args(giantSize, first, last), func(rows *sql.Rows) error {
		var c Chunk
		if err := rows.Scan(&c.ID, &c.Version, &c.firstSeq, &c.size, &c.hash, (*db.Blob)(&c.data)); err != nil {
			return err
		}
		if c.size > giantSize {
			// The rows would keep its packed bytes while it is used.
			makeRoom(c.size)
			if err := t.SQL.Get(`SELECT data FROM chunk_data WHERE id = ?`, db.Args(c.ID), (*db.Blob)(&c.data)); err != nil {
				return err
			}
		}
		events, err := c.open(buffer)
		c.data, buffer = nil, events.Records
		makeRoom(c.size)
		if err == nil {
			visit(c.ID, c.Version, events)
		}
		return nil
	})
}
