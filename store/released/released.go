// Package released reads the databases of turnfold 0.1.0, whose schema is 2, and moves what they hold into today's.
package released

import (
	"database/sql"

	"github.com/klauspost/compress/s2"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// chunksOf reads a session's chunks. One that is damaged leaves a mark in its place, and costs only itself.
func chunksOf(tx *db.Tx, session int64) ([]chunk.Chunk, error) {
	const query = `SELECT data FROM chunks JOIN chunk_data USING (id) WHERE session = ? ORDER BY first_seq`
	next := 0
	return db.Collect(tx, query, db.Args(session), func(rows *sql.Rows, c *chunk.Chunk) error {
		var data sql.RawBytes
		if err := rows.Scan(&data); err != nil {
			return err
		}
		records, err := s2.Decode(nil, data)
		*c = chunk.Chunk{FirstSeq: next, Records: records}
		if err == nil {
			err = c.Each(nil, func(record chunk.Record) error {
				next = record.Seq + 1
				return nil
			})
		}
		if err != nil {
			c.Records, next = chunk.Split([]replay.Event{{Kind: replay.Damaged}})[0].Records, c.FirstSeq+1
		}
		return nil
	})
}

func hasTables(tx *db.Tx) (bool, error) {
	return db.First(tx, `SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'chunk_data')`, nil, db.ScanOne[bool])
}

// MoveSnapshots visits each session of each link in an old shares.db, and then drops the tables that held them.
func MoveSnapshots(tx *db.Tx, visit func(link int64, member int, head []byte, chunks []chunk.Chunk) error) error {
	if old, err := hasTables(tx); err != nil || !old {
		return err
	}
	type member struct {
		link, key int64
		position  int
		head      []byte
	}
	members, err := db.Collect(tx, `SELECT links.id, key,
		row_number() OVER (PARTITION BY links.id ORDER BY parent_id IS NOT NULL, key) - 1, head
		FROM links JOIN sessions ON path = 'share/' || links.id`, nil,
		func(rows *sql.Rows, m *member) error { return rows.Scan(&m.link, &m.key, &m.position, &m.head) })
	if err != nil {
		return err
	}
	for _, m := range members {
		chunks, err := chunksOf(tx, m.key)
		if err != nil {
			return err
		}
		if err := visit(m.link, m.position, m.head, chunks); err != nil {
			return err
		}
	}
	for _, table := range []string{
		"counters", "sources", "reader_states", "sessions", "builders", "ledgers", "chunks", "chunk_data",
		"turns", "turn_data", "leaf_titles", "forgotten", "chunk_words", "title_words",
	} {
		if err := tx.Script(`DROP TABLE ` + table); err != nil {
			return err
		}
	}
	return nil
}
