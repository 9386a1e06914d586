// Package chunk lays out a run of one session's events, so that any of them can be decoded alone.
// Links store this layout for good, so it never changes meaning.
package chunk

import (
	"encoding/binary"
	"fmt"
	"slices"

	"turnfold/replay"
	"turnfold/store/db"
)

// Size trades compression and search-index size against the bytes that a page must unpack to reach one event.
const Size = 64 << 10

// Chunk holds a record for each event from FirstSeq on. A record is a uvarint length, the event
// as MessagePack, and whatever its writer adds. An empty record stands for an event that is left out.
type Chunk struct {
	FirstSeq int
	Records  []byte
}

// Record is an event in a chunk.
type Record struct {
	Seq   int
	Event *replay.Event
	// Extra follows the event.
	Extra []byte
	// Raw is all of it, as Add takes it.
	Raw []byte
}

// Add appends a record.
func (c *Chunk) Add(record []byte) {
	c.Records = append(binary.AppendUvarint(c.Records, uint64(len(record))), record...)
}

// Take is Add for a caller that gives the record's memory up, so that a giant one is not copied. It returns memory for the next.
func (c *Chunk) Take(record []byte) (spare []byte) {
	if len(c.Records) > 0 || len(record) <= cap(c.Records) {
		c.Add(record)
		return record[:0]
	}
	spare, c.Records = c.Records, slices.Insert(record, 0, binary.AppendUvarint(nil, uint64(len(record)))...)
	return spare
}

// Fits says whether a record should join the chunk. A large event thus gets
// a chunk to itself, and reading its neighbours stays cheap.
func (c *Chunk) Fits(record []byte, join replay.Join) bool {
	limit := Size
	if join == replay.Append {
		// Search finds a word that was streamed in pieces only within one chunk.
		limit *= 8
	}
	return len(c.Records) == 0 || len(c.Records)+binary.MaxVarintLen32+len(record) <= limit
}

// Each decodes the events that wanted accepts, or all if it is nil.
func (c Chunk) Each(wanted func(seq int) bool, visit func(Record) error) error {
	return c.EachRaw(func(seq int, raw []byte) error {
		if len(raw) == 0 || wanted != nil && !wanted(seq) {
			return nil
		}
		record, err := decode(seq, raw)
		if err != nil {
			return err
		}
		return visit(record)
	})
}

// EachRaw visits every record as Add took it.
func (c Chunk) EachRaw(visit func(seq int, raw []byte) error) error {
	for seq, rest := c.FirstSeq, c.Records; len(rest) > 0; seq++ {
		size, width := binary.Uvarint(rest)
		if width <= 0 || size > uint64(len(rest)-width) {
			return fmt.Errorf("%w: a chunk of events is cut short", db.ErrDamaged)
		}
		if err := visit(seq, rest[width:width+int(size)]); err != nil {
			return err
		}
		rest = rest[width+int(size):]
	}
	return nil
}

func decode(seq int, raw []byte) (Record, error) {
	event := new(replay.Event)
	extra, err := event.UnmarshalMsg(raw)
	if err != nil {
		return Record{}, fmt.Errorf("%w: %w", db.ErrDamaged, err)
	}
	return Record{seq, event, extra, raw}, nil
}

// Pick visits the events at the given positions, and loads no chunk that holds none of them.
// Load returns the last chunk that starts at or before a position.
func Pick(seqs []int, load func(seq int) (Chunk, error), visit func(Record) error) error {
	seqs = slices.Compact(slices.Sorted(slices.Values(seqs)))
	for len(seqs) > 0 {
		c, err := load(seqs[0])
		if err != nil {
			return err
		}
		left := len(seqs)
		err = c.Each(func(seq int) bool { return len(seqs) > 0 && seqs[0] == seq }, func(record Record) error {
			seqs = seqs[1:]
			return visit(record)
		})
		if err != nil {
			return err
		}
		if len(seqs) == left {
			return db.ErrNotFound
		}
	}
	return nil
}

// Split lays out a whole session's events.
func Split(events []replay.Event) []Chunk {
	var chunks []Chunk
	var record []byte
	for seq := range events {
		record, _ = events[seq].MarshalMsg(record[:0]) // generated marshalers only append
		if len(chunks) == 0 || !chunks[len(chunks)-1].Fits(record, events[seq].Join) {
			chunks = append(chunks, Chunk{FirstSeq: seq})
		}
		chunks[len(chunks)-1].Add(record)
	}
	return chunks
}
