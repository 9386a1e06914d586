package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/tinylib/msgp/msgp"

	"turnfold/replay"
)

// chunkSize trades compression and search-index size against the bytes that a
// page must unpack to reach one event.
const chunkSize = 64 << 10

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(512<<10), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return decoder
	})
	scratch = sync.Pool{New: func() any { return new([]byte) }}

	errDamagedChunk = errors.New("a stored chunk of events is damaged")
)

func compress(raw []byte) []byte { return compressor().EncodeAll(raw, make([]byte, 0, len(raw)/3+32)) }

func decompress(data, into []byte) ([]byte, error) {
	raw, err := decompressor().DecodeAll(data, into[:0])
	if err != nil {
		return nil, fmt.Errorf("stored data is damaged: %w", err)
	}
	return raw, nil
}

// withRaw lends use the decompressed data.
func withRaw(data []byte, use func(raw []byte) error) (err error) {
	buffer := scratch.Get().(*[]byte)
	if *buffer, err = decompress(data, *buffer); err == nil {
		err = use(*buffer)
	}
	if cap(*buffer) <= 8*chunkSize {
		scratch.Put(buffer)
	}
	return err
}

func pack(value msgp.Marshaler) []byte { return compress(encode(value)) }

func unpack(data []byte, into msgp.Unmarshaler) error {
	return withRaw(data, func(raw []byte) error { return decode(raw, into) })
}

// encode cannot fail: generated marshalers only append.
func encode(value msgp.Marshaler) []byte {
	raw, _ := value.MarshalMsg(nil)
	return raw
}

func decode(raw []byte, into msgp.Unmarshaler) error {
	_, err := into.UnmarshalMsg(raw)
	return err
}

// chunk is a run of one session's events, as stored.
type chunk struct {
	id, session int64
	firstSeq    int
	data        []byte
}

const selectChunks = `SELECT id, session, first_seq, data FROM chunks JOIN chunk_data USING (id) `

func scanChunk(rows *sql.Rows, c *chunk) error {
	return rows.Scan(&c.id, &c.session, &c.firstSeq, &c.data)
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

// chunkAt returns the session's last chunk that starts at or before seq.
func (v *View) chunkAt(session int64, seq int) (c chunk, err error) {
	err = v.get(selectChunks+`WHERE session = ? AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1`,
		args(session, seq), &c.id, &c.session, &c.firstSeq, &c.data)
	return c, err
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
	data := compress(raw)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := b.exec(`INSERT INTO chunks (session, first_seq, size) VALUES (?, ?, ?)`, session, firstSeq, len(raw)); err != nil {
		return err
	}
	return b.exec(`INSERT INTO chunk_data (id, data) VALUES (last_insert_rowid(), ?)`, data)
}

func (b *Batch) deleteChunk(id int64) error {
	return b.execAll([]string{
		`DELETE FROM chunk_words WHERE rowid IN (?1 * 2, ?1 * 2 + 1)`,
		`DELETE FROM chunk_data WHERE id = ?`,
		`DELETE FROM chunks WHERE id = ?`,
	}, id)
}
