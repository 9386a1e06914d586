package chunk

import (
	"slices"
	"sort"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/spill"
)

// Spool holds the tapes of a session and its subagents out of memory, as chunks that are compressed as a link stores them.
// It needs no closing. Once it has been written, it is safe for concurrent use.
type Spool struct {
	// Image, if set, reads an image by its Key.
	Image func(key []byte) ([]byte, error)

	// reader's lock guards the rest too.
	reader Reader
	blobs  spill.Store
	// Only the tape that was written last has a chunk that is not yet stored.
	writing        *Tape
	chunk          Chunk
	record, packed []byte
}

// Tape is a replay.Tape on a Spool.
type Tape struct {
	*Log
	spool  *Spool
	chunks []storedChunk
}

type storedChunk struct {
	firstSeq int
	spill.Blob
}

// NewTape starts an empty tape.
func (s *Spool) NewTape() *Tape {
	t := &Tape{spool: s}
	t.Log = s.reader.Log(0, t.load)
	return t
}

// Tapes is NewTape for code that takes any kind of tape.
func (s *Spool) Tapes() replay.Tape { return s.NewTape() }

// Add implements replay.Tape.
func (t *Tape) Add(e *replay.Event) {
	s := t.spool
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	if s.reader.err == nil {
		e, s.reader.err = s.withImages(e)
	}
	s.record, _ = e.MarshalMsg(s.record[:0]) // generated marshalers only append
	if s.writing != t || !s.chunk.Fits(s.record, e.Join) {
		s.flush()
		s.writing, s.chunk.FirstSeq = t, t.length
	}
	s.chunk.Add(s.record)
	if t.length++; len(s.record) > 8*Size {
		s.flush()
		s.record, s.packed, s.chunk.Records = nil, nil, nil
	}
}

func (s *Spool) withImages(e *replay.Event) (_ *replay.Event, err error) {
	if len(e.Images) == 0 {
		return e, nil
	}
	full := *e
	full.Images = slices.Clone(e.Images)
	for i, image := range full.Images {
		if image.Key == nil {
			continue
		}
		if full.Images[i].Data, err = s.Image(image.Key); err != nil {
			return e, err
		}
	}
	return &full, nil
}

func (s *Spool) flush() {
	if s.writing == nil {
		return
	}
	s.packed = db.Compress(s.chunk.Records, s.packed[:0])
	s.writing.chunks = append(s.writing.chunks, storedChunk{s.chunk.FirstSeq, s.blobs.Put(s.packed)})
	s.writing, s.chunk.Records = nil, s.chunk.Records[:0]
}

// load runs under the reader's lock.
func (t *Tape) load(seq int, buffer []byte) (c Chunk, err error) {
	s := t.spool
	s.flush()
	after := sort.Search(len(t.chunks), func(i int) bool { return t.chunks[i].firstSeq > seq })
	if after == 0 {
		return c, db.ErrNotFound
	}
	stored := t.chunks[after-1]
	packed, err := s.blobs.Get(stored.Blob)
	if err != nil {
		return c, err
	}
	c.FirstSeq = stored.firstSeq
	c.Records, err = db.Decompress(packed, buffer)
	return c, err
}

// AddPacked appends a chunk as EachPacked gives it. Length is the tape's, once it has all its chunks.
func (t *Tape) AddPacked(firstSeq int, packed []byte, length int) {
	t.chunks, t.length = append(t.chunks, storedChunk{firstSeq, t.spool.blobs.Put(packed)}), length
}

// stored lists the chunks, of which none is then left to store.
func (t *Tape) stored() []storedChunk {
	t.reader.mu.Lock()
	defer t.reader.mu.Unlock()
	t.spool.flush()
	return t.chunks
}

// EachPacked visits the compressed chunks in order.
func (t *Tape) EachPacked(visit func(firstSeq int, packed []byte) error) error {
	for _, c := range t.stored() {
		packed, err := t.spool.blobs.Get(c.Blob)
		if err != nil {
			return err
		}
		if err := visit(c.firstSeq, packed); err != nil {
			return err
		}
	}
	return t.Err()
}

// PackedSize sums the compressed chunks.
func (t *Tape) PackedSize() (size int64) {
	for _, c := range t.stored() {
		size += int64(c.Size)
	}
	return size
}

// TapeOf returns a log that is a Tape as it is, and copies any other.
func (s *Spool) TapeOf(log replay.Log) *Tape {
	tape, isTape := log.(*Tape)
	if !isTape {
		tape = s.NewTape()
		for _, e := range replay.All(log) {
			tape.Add(e)
		}
	}
	return tape
}
