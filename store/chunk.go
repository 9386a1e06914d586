package store

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// Chunk is a run of one session's events, as the cache has it.
type Chunk struct {
	// ID is 0 until it is stored. Version is 0 unless the events are those that only another version has.
	ID, Version int64

	firstSeq, size int
	hash           int64
	marks          []byte
	data           []byte
}

func sealChunk(raw chunk.Chunk, marks []byte) Chunk {
	return Chunk{
		firstSeq: raw.FirstSeq, size: len(raw.Records), hash: int64(xxh3.Hash(raw.Records)),
		marks: append([]byte{}, marks...), data: compress(raw.Records),
	}
}

func (c *Chunk) open(into []byte) (chunk.Chunk, error) {
	records, err := decompress(c.data, into)
	if err == nil && int64(xxh3.Hash(records)) != c.hash {
		err = fmt.Errorf("%w: a chunk of events is not what was stored", db.ErrDamaged)
	}
	return chunk.Chunk{FirstSeq: c.firstSeq, Records: records}, err
}

// Each decodes the events. Images that are kept in the archive have no data.
func (c *Chunk) Each(visit func(chunk.Record) error) error {
	raw, err := c.open(borrowBuffer())
	if err != nil {
		return err
	}
	defer returnBuffer(raw.Records)
	return raw.Each(nil, visit)
}

func (t *Tx) chunkWhere(condition string, args ...any) (c Chunk, err error) {
	const query = `SELECT id, version, first_seq, size, hash, marks, data FROM chunks JOIN chunk_data USING (id) WHERE `
	err = t.SQL.Get(query+condition, args, &c.ID, &c.Version, &c.firstSeq, &c.size, &c.hash, &c.marks, &c.data)
	return c, err
}

// Chunk returns a chunk by its id.
func (t *Tx) Chunk(id int64) (Chunk, error) { return t.chunkWhere(`id = ?`, id) }

// chunkAt returns the session's last chunk that starts at or before seq.
func (t *Tx) chunkAt(session int64, seq int) (Chunk, error) {
	return t.chunkWhere(`session = ? AND version = 0 AND first_seq <= ? ORDER BY first_seq DESC LIMIT 1`, session, seq)
}

// Events reads the events at the given positions.
func (t *Tx) Events(session *Session, seqs []int) (replay.Events, error) {
	events, buffer := make(replay.Events, len(seqs)), borrowBuffer()
	defer func() { returnBuffer(buffer) }()
	load := func(seq int) (chunk.Chunk, error) {
		stored, err := t.chunkAt(session.Key, seq)
		if err != nil {
			return chunk.Chunk{}, err
		}
		raw, err := stored.open(buffer)
		buffer = raw.Records
		return raw, err
	}
	err := chunk.Pick(seqs, load, func(record chunk.Record) error {
		keyImages(record)
		events[record.Seq] = record.Event
		return t.fetchImages(record.Event)
	})
	return events, err
}

// hashSize is the size of what follows an event in its record for each of its images.
const hashSize = len(archive.Hash{})
