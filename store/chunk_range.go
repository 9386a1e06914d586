package store

import (
	"database/sql"

	"turnfold/store/chunk"
	"turnfold/store/db"
)

// EachChunk unpacks the chunks with ids from first to last, in order and each over the one before.
// It passes over a damaged one, so that one session cannot stop a search. Opening the session mends it.
func (t *Tx) EachChunk(first, last int64, visit func(id, version int64, events chunk.Chunk)) error {
	const query = `SELECT id, version, first_seq, size, hash, data FROM chunks JOIN chunk_data USING (id) WHERE id BETWEEN ? AND ? ORDER BY id`
	var buffer []byte
	return t.SQL.Each(query, db.Args(first, last), func(rows *sql.Rows) error {
		var c Chunk
		if err := rows.Scan(&c.ID, &c.Version, &c.firstSeq, &c.size, &c.hash, (*sql.RawBytes)(&c.data)); err != nil {
			return err
		}
		if events, err := c.open(buffer); err == nil {
			buffer = events.Records
			visit(c.ID, c.Version, events)
		}
		return nil
	})
}
