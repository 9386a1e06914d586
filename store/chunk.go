package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"turnfold/replay"
)

// chunkSize trades compression and search-index size against the bytes that a
// page must unpack to reach one event.
const chunkSize = 64 << 10

var errDamagedChunk = errors.New("a stored chunk of events is damaged")

// chunk is a run of one session's events, as stored.
type chunk struct {
	id       int64
	firstSeq int
	data     []byte
}

// each decodes the events that wanted accepts, or all if it is nil, and returns
// the position after the chunk's last.
func (c *chunk) each(wanted func(seq int) bool, visit func(seq int, e *replay.Event) error) (end int, err error) {
	end = c.firstSeq
	err = withRaw(c.data, func(raw []byte) error {
		for ; len(raw) > 0; end++ {
			size, width := binary.Uvarint(raw)
			if width <= 0 || size > uint64(len(raw)-width) {
				return errDamagedChunk
			}
			if wanted == nil || wanted(end) {
				var event replay.Event
				if err := decode(raw[width:], &event); err != nil {
					return fmt.Errorf("%w: %w", errDamagedChunk, err)
				}
				if err := visit(end, &event); err != nil {
					return err
				}
			}
			raw = raw[width+int(size):]
		}
		return nil
	})
	return end, err
}

func (v *View) chunkWhere(condition string, values ...any) (c chunk, err error) {
	err = v.get(`SELECT id, first_seq, data FROM chunks JOIN chunk_data USING (id) WHERE `+condition, values, &c.id, &c.firstSeq, &c.data)
	return c, err
}

func (v *View) chunk(id int64) (chunk, error) { return v.chunkWhere(`id = ?`, id) }

// chunkAt returns the session's last chunk that starts at or before seq.
func (v *View) chunkAt(session int64, seq int) (chunk, error) {
	return v.chunkWhere(`session = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1`, session, seq)
}

// Events reads the events at the given positions, and no chunk that holds none of them.
func (v *View) Events(session *Session, seqs []int) (replay.Events, error) {
	seqs = slices.Compact(slices.Sorted(slices.Values(seqs)))
	events := make(replay.Events, len(seqs))
	for len(seqs) > 0 {
		c, err := v.chunkAt(session.key, seqs[0])
		if err != nil {
			return nil, err
		}
		left := len(seqs)
		_, err = c.each(func(seq int) bool { return len(seqs) > 0 && seqs[0] == seq }, func(seq int, e *replay.Event) error {
			events[seq], seqs = e, seqs[1:]
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(seqs) == left {
			return nil, ErrNotFound
		}
	}
	return events, nil
}

func (v *View) eachEvent(session int64, visit func(*replay.Event) error) error {
	for next := 0; ; {
		c, err := v.chunkAt(session, next)
		if errors.Is(err, ErrNotFound) || err == nil && c.firstSeq < next {
			return nil
		}
		if err == nil {
			next, err = c.each(nil, func(_ int, e *replay.Event) error { return visit(e) })
		}
		if err != nil {
			return err
		}
	}
}

func (b *Batch) insertChunk(session int64, firstSeq int, raw []byte) error {
	data := compress(raw, borrowBuffer())
	defer returnBuffer(data)
	b.store.checkpointer.due.Add(int64(len(data)))
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.chunkID++
	if err := b.exec(`INSERT INTO chunks VALUES (?, ?, ?, ?)`, b.chunkID, session, firstSeq, len(raw)); err != nil {
		return err
	}
	return b.exec(`INSERT INTO chunk_data VALUES (?, ?)`, b.chunkID, data)
}

func (b *Batch) deleteChunk(id int64) error {
	return b.execAll([]string{
		`DELETE FROM chunk_words WHERE rowid IN (?1 * 2, ?1 * 2 + 1)`,
		`DELETE FROM chunk_data WHERE id = ?`,
		`DELETE FROM chunks WHERE id = ?`,
	}, id)
}
