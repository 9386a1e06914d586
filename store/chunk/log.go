package chunk

import (
	"fmt"
	"slices"
	"sync"

	"turnfold/replay"
	"turnfold/store/db"
)

// openChunks lets a reader look ahead to a call's result, and back, without unpacking a chunk again.
const openChunks = 4

// Reader keeps the last few chunks that any of its logs was asked for. It is safe for concurrent use.
type Reader struct {
	// Decoded, if set, completes each event.
	Decoded func(Record)

	mu sync.Mutex
	// open has the latest first.
	open []*openChunk
	err  error
}

type openChunk struct {
	Chunk
	of      *Log
	records [][]byte
	// events holds those that have been decoded.
	events []*replay.Event
}

// Log is a replay.Log that is kept in chunks.
type Log struct {
	reader *Reader
	length int
	load   Loader
}

// Loader returns the last chunk that starts at or before seq. It may unpack it into the buffer.
type Loader func(seq int, buffer []byte) (Chunk, error)

// Log returns a log of so many events.
func (r *Reader) Log(length int, load Loader) *Log { return &Log{r, length, load} }

// Len implements replay.Log.
func (l *Log) Len() int { return l.length }

// Err implements replay.Log. A failure of one log is that of all the reader's.
func (l *Log) Err() error {
	l.reader.mu.Lock()
	defer l.reader.mu.Unlock()
	return l.reader.err
}

// At implements replay.Log.
func (l *Log) At(seq int) *replay.Event {
	r := l.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	var event *replay.Event
	if r.err == nil {
		event, r.err = r.event(l, seq)
	}
	if r.err != nil {
		return &replay.Event{}
	}
	return event
}

func (r *Reader) event(log *Log, seq int) (*replay.Event, error) {
	c, err := r.chunkHolding(log, seq)
	if err != nil {
		return nil, err
	}
	i := seq - c.FirstSeq
	if c.events[i] != nil {
		return c.events[i], nil
	}
	record, err := decode(seq, c.records[i])
	if err != nil {
		return nil, err
	}
	if r.Decoded != nil {
		r.Decoded(record)
	}
	c.events[i] = record.Event
	return record.Event, nil
}

func (c *openChunk) holds(log *Log, seq int) bool {
	return c.of == log && seq >= c.FirstSeq && seq < c.FirstSeq+len(c.records)
}

func (r *Reader) chunkHolding(log *Log, seq int) (*openChunk, error) {
	for i, c := range r.open {
		if c.holds(log, seq) {
			copy(r.open[1:], r.open[:i])
			r.open[0] = c
			return c, nil
		}
	}
	// Decoding copies, so the oldest chunk's memory can serve again.
	c := &openChunk{}
	if last := len(r.open) - 1; last == openChunks-1 {
		if cap(r.open[last].Records) <= 8*Size {
			c = r.open[last]
		}
		r.open = slices.Delete(r.open, last, last+1)
	}
	var err error
	if c.Chunk, err = log.load(seq, c.Records[:0]); err != nil {
		return nil, err
	}
	c.of, c.records = log, c.records[:0]
	err = c.EachRaw(func(_ int, raw []byte) error {
		c.records = append(c.records, raw)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !c.holds(log, seq) {
		return nil, fmt.Errorf("%w: some events are missing", db.ErrDamaged)
	}
	c.events, r.open = make([]*replay.Event, len(c.records)), slices.Insert(r.open, 0, c)
	return c, nil
}
