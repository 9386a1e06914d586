package store

import (
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
	"turnfold/store/db"
)

// turnRow is a turn as it is stored.
type turnRow struct {
	replay.Outline
	firstSeq int
	at       int64
	// edited lists the files that it changed.
	edited     []string
	deliveries []delivery
	data       []byte
}

func newTurnRow(turn *replay.Turn) turnRow {
	row := turnRow{Outline: turn.Outline(), firstSeq: -1, at: turn.At, deliveries: deliveriesOf(turn), data: pack(turn)}
	for i := range turn.Steps {
		for _, change := range turn.Steps[i].Changes {
			row.edited = append(row.edited, change.Path)
		}
	}
	for _, steps := range [][]replay.Step{turn.Steps, turn.Outputs, turn.Openers, turn.Lead} {
		if len(steps) > 0 {
			row.firstSeq = steps[0].Seq
		}
	}
	return row
}

// saveTurns writes the draft's turns, but for those whose hash is among the stored ones.
func (b *Batch) saveTurns(session int64, d *Draft, stored map[int]int64) error {
	for _, n := range slices.Sorted(maps.Keys(d.turns)) {
		row, hash := d.turns[n], int64(0)
		if d.continues == nil {
			if hash = int64(xxh3.HashSeed(row.data, d.eventHashes[n])); hash == stored[n] {
				continue
			}
		}
		err := b.SQL.Replace("turns", db.Row{
			{"id", session<<32 | int64(n)}, {"name", row.ID}, {"revision", b.revision}, {"hash", hash}, {"first_seq", row.firstSeq},
			{"edits", len(row.edited) > 0}, {"number", row.Number}, {"label", row.Label}, {"opener", string(row.Opener)},
			{"state", string(row.State)}, {"abandoned", row.Abandoned}, {"data", row.data},
		})
		if err != nil {
			return err
		}
	}
	return errors.Join(b.saveEdits(session, d), b.saveDeliveries(session, d))
}

// replaceTurns makes a session's turns the draft's. With reuse it leaves alone those that are the same, so open pages keep them.
func (b *Batch) replaceTurns(session int64, d *Draft, reuse bool) error {
	first, end := session<<32, (session+1)<<32
	if err := b.SQL.Exec(`DELETE FROM ledgers WHERE id > ? AND id < ?`, first, end); err != nil {
		return err
	}
	if err := b.SQL.Exec(`DELETE FROM turns WHERE id >= ? AND id < ?`, first+int64(len(d.turns)), end); err != nil {
		return err
	}
	if err := b.SQL.Exec(`DELETE FROM edits WHERE session = ?`, session); err != nil {
		return err
	}
	if err := b.SQL.Exec(`DELETE FROM deliveries WHERE session = ?`, session); err != nil {
		return err
	}
	stored := map[int]int64{}
	const hashes = `SELECT id - ?1, hash FROM turns WHERE id >= ?1 AND id < ?2 AND ?3`
	err := b.SQL.Each(hashes, db.Args(first, end, reuse), func(rows *sql.Rows) error {
		var n int
		var hash int64
		err := rows.Scan(&n, &hash)
		stored[n] = hash
		return err
	})
	if err != nil {
		return err
	}
	return b.saveTurns(session, d, stored)
}
