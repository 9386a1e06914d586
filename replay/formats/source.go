package formats

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	bufferSize = 256 << 10
	sampleSize = 4 << 10
)

// Reasons why a file gives no session.
var (
	ErrEmpty         = errors.New("the file is empty")
	ErrNotTranscript = errors.New("it is not a transcript in any format that turnfold reads")
	ErrNotRegular    = errors.New("it is not a regular file")
)

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferSize) }}

// Position is where reading a file stopped.
type Position struct {
	Format  string
	Version int
	// Offset is 0 where the file can only be read whole.
	Offset int64
	// Sample hashes the start of the file and the bytes before Offset, to tell
	// an append from a rewrite.
	Sample uint64
	// Unfinished says that the file ends in half a line.
	Unfinished bool
	State      []byte
}

// sitting is the content of Position.State.
type sitting struct {
	Newlines int
	Last     *replay.Head
	Reader   reader.Lines
}

// Source is an open transcript.
type Source struct {
	// Resumed says that Read goes on from the position given to Open.
	Resumed bool

	path       string
	file       *os.File
	format     *reader.Format
	isDocument bool
	// verbatim says that offsets in text are offsets in the file.
	verbatim bool
	text     *bufio.Reader
	offset   int64
	sitting  sitting
	// nextDocument, if set, moves text on to a zip's next document, or returns io.EOF.
	nextDocument func() error
	database     *database
}

// Open tells the file's format by its content. If the file has only grown since
// from, reading goes on from there.
func Open(path string, from Position) (*Source, error) {
	// Opening a named pipe would block.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &Source{path: path, file: file, text: buffers.Get().(*bufio.Reader)}
	if s.Resumed = s.resume(from); !s.Resumed {
		if err := s.begin(); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func (s *Source) resume(from Position) bool {
	s.format = named(from.Format)
	if from.Offset == 0 || s.format == nil || s.format.Version != from.Version || s.sample(from.Offset) != from.Sample {
		return false
	}
	s.sitting.Reader = s.format.NewLines(s.path)
	if json.Unmarshal(from.State, &s.sitting) != nil {
		return false
	}
	s.verbatim = true
	s.readFrom(from.Offset)
	return true
}

func (s *Source) begin() error {
	magic := make([]byte, len(sqliteMagic))
	size, _ := s.file.ReadAt(magic, 0) // a failure comes again on reading
	switch magic = magic[:size]; {
	case bytes.HasPrefix(magic, []byte(zipMagic)):
		return s.beginZip()
	case string(magic) == sqliteMagic:
		return s.beginDatabase()
	case isZstd(magic):
		return s.beginZstd()
	}
	err := s.recognise(s.file)
	start, _ := s.text.Peek(size)
	if s.verbatim = bytes.Equal(start, magic); s.verbatim {
		// There is nothing to decode, so two copies of every byte can be saved.
		s.readFrom(0)
	}
	return err
}

func (s *Source) readFrom(offset int64) {
	s.offset = offset
	s.text.Reset(io.NewSectionReader(s.file, offset, 1<<62))
}

// recognise makes content the text to read, and finds its format.
func (s *Source) recognise(content io.Reader) error {
	s.text.Reset(transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	var peeked []byte
	// Nearly every file shows its format early, and a short sample is cheaper to search.
	for _, size := range []int{1 << 10, 16 << 10, bufferSize} {
		var err error
		if peeked, err = s.text.Peek(size); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if s.format, s.isDocument = claim(string(peeked)); s.format != nil {
			break
		}
	}
	switch {
	case s.format == nil && len(bytes.TrimSpace(peeked)) == 0:
		return ErrEmpty
	case s.format == nil:
		return ErrNotTranscript
	case !s.isDocument:
		s.sitting = sitting{Reader: s.format.NewLines(s.path)}
	}
	return nil
}

// Read sends the file's sessions to sink. If it fails, those that it has not
// closed are incomplete.
func (s *Source) Read(ctx context.Context, sink reader.Sink) (Position, error) {
	position := Position{Format: s.format.Name, Version: s.format.Version}
	out := reader.NewOut(sink)
	if s.isDocument || s.database != nil {
		if err := s.readWhole(ctx, out); err != nil {
			return position, err
		}
		return position, out.CloseAll()
	}
	out.Last = s.sitting.Last
	var err error
	if position.Unfinished, err = s.readLines(ctx, out); err != nil {
		return position, err
	}
	// Until a session has begun, raw records are held in memory and would be lost.
	if s.sitting.Last = out.Last; s.verbatim && out.Last != nil {
		position.Offset, position.Sample = s.offset, s.sample(s.offset)
		if position.State, err = json.Marshal(s.sitting); err != nil {
			return position, fmt.Errorf("save the reader's state: %w", err)
		}
	}
	return position, out.CloseAll()
}

func (s *Source) readWhole(ctx context.Context, out *reader.Out) error {
	if s.database != nil {
		return s.database.read(ctx, s.format, out)
	}
	for {
		if err := s.format.ReadDocument(s.path, cancellable{ctx, s.text}, out); err != nil || s.nextDocument == nil {
			return err
		}
		if err := s.nextDocument(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// Close releases the file.
func (s *Source) Close() {
	// Closing the file first would drop SQLite's locks on it.
	if s.database != nil {
		_ = s.database.Close()
	}
	_ = s.file.Close() // nothing was written
	s.text.Reset(nil)
	buffers.Put(s.text)
}

func (s *Source) sample(offset int64) uint64 {
	size := min(offset, sampleSize)
	sample := make([]byte, 2*size)
	head, _ := s.file.ReadAt(sample[:size], 0)
	tail, _ := s.file.ReadAt(sample[size:], offset-size)
	return xxhash.Sum64(sample[:head+tail])
}

type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
