package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const bufferSize = 256 << 10

// Reasons why a file gives no session.
var (
	ErrEmpty         = reader.ErrEmpty
	ErrNotTranscript = errors.New("it is not a transcript in any format that turnfold reads")
)

// Open refuses a file that must be split into its chats first, with Split or SplitDatabase.
var (
	ErrExport   = errors.New("it is an export of many chats")
	ErrDatabase = errors.New("it is a database")
)

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferSize) }}

// File is a transcript's content, wherever that comes from.
type File struct {
	// Path is where the agent wrote it. Readers take ids and the places of side files from it.
	Path string
	// Modified is in Unix milliseconds.
	Modified int64
	Content  io.Reader
	// Earlier is optional.
	Earlier Earlier
	// Once says that the read will not be continued, so its Position needs no State.
	Once bool
}

// Position is where reading a file stopped.
type Position struct {
	Format string
	// Offset is 0 where the file can only be read whole.
	Offset int64
	// Unfinished says that the file ends in half a line.
	Unfinished bool
	State      []byte
}

// state is the content of Position.State.
type state struct {
	Newlines int
	Last     *replay.Head
	Reader   reader.Lines
	Dialogue dialogue
}

// shape is how a format lays out a file.
type shape int

const (
	asLines shape = iota
	asDocument
	asRows
)

// Source is an open transcript.
type Source struct {
	file   File
	format *reader.Format
	shape  shape
	// verbatim says that offsets in text are offsets in the file.
	verbatim bool
	// start is what the format was told by.
	start  string
	text   *bufio.Reader
	offset int64
	state  state
}

func newSource(file File) *Source {
	s := &Source{file: file, text: buffers.Get().(*bufio.Reader)}
	s.text.Reset(file.Content)
	return s
}

// Open tells the file's format by its content.
func Open(file File) (*Source, error) {
	s := newSource(file)
	err := s.recognise()
	if err == nil && s.isList() {
		err = ErrExport
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// OpenPart opens the content of a Part, which may be too little to tell its format by.
func OpenPart(file File, format string) (*Source, error) {
	s := newSource(file)
	err := s.recognise()
	if known := named(format); errors.Is(err, ErrNotTranscript) && known != nil && known.ReadDocument != nil {
		s.format, s.shape, err = known, asDocument, nil
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Continue goes on from where a read stopped. The content starts at its Offset.
func Continue(file File, from Position) (*Source, error) {
	format := named(from.Format)
	if format == nil || format.NewLines == nil {
		return nil, fmt.Errorf("there is no reader of lines named %q", from.Format)
	}
	saved := state{Reader: format.NewLines(file.Path)}
	if err := json.Unmarshal(from.State, &saved); err != nil {
		return nil, fmt.Errorf("restore the reader's state: %w", err)
	}
	s := newSource(file)
	s.format, s.state, s.verbatim, s.offset = format, saved, true, from.Offset
	return s, nil
}

// Format describes what claimed the file.
func (s *Source) Format() *reader.Format { return s.format }

// IsLines says whether the file is a log of lines, and no document.
func (s *Source) IsLines() bool { return s.shape == asLines }

// Appendable says whether the file can be read some lines at a time.
func (s *Source) Appendable() bool { return s.shape == asLines && s.verbatim }

func (s *Source) recognise() error {
	magic, err := s.text.Peek(len(sqliteMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case bytes.HasPrefix(magic, []byte(zipMagic)):
		return ErrExport
	case string(magic) == sqliteMagic:
		return ErrDatabase
	case isZstd(magic):
		unpacked, err := unpackZstd(s.text)
		if err != nil {
			return err
		}
		s.decode(unpacked)
	// Only a byte-order mark calls for decoding, and without one two copies of every byte can be saved.
	case len(magic) > 0 && magic[0] >= 0xEF:
		s.decode(s.text)
	default:
		s.verbatim = true
	}
	return s.claim()
}

func (s *Source) decode(content io.Reader) {
	s.text = bufio.NewReaderSize(transform.NewReader(content, unicode.BOMOverride(transform.Nop)), bufferSize)
}

func (s *Source) claim() error {
	var peeked []byte
	// Nearly every file shows its format early, and a short sample is cheaper to search.
	for _, size := range []int{1 << 10, 16 << 10, bufferSize} {
		var err error
		if peeked, err = s.text.Peek(size); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		s.start = string(peeked)
		if s.format, s.shape = claim(s.start); s.format != nil {
			break
		}
	}
	switch {
	case s.format == nil && len(bytes.TrimSpace(peeked)) == 0:
		return ErrEmpty
	case s.format == nil:
		return ErrNotTranscript
	}
	if s.format = forkOf(s.format, s.file.Path, nil); s.shape == asLines {
		s.state = state{Reader: s.format.NewLines(s.file.Path)}
	}
	return nil
}

func (s *Source) isList() bool {
	return s.format.ChatID != nil && strings.HasPrefix(strings.TrimSpace(s.start), "[")
}

// NamedByFile says whether a session's id is only its file's name, which a rename would change.
func (s *Source) NamedByFile(id string) bool {
	return id == reader.Stem(s.file.Path) && !strings.Contains(s.start, `"`+id+`"`)
}

// Read sends the file's sessions to sink. If it fails, those that it has not closed are incomplete.
func (s *Source) Read(ctx context.Context, sink reader.Sink) (Position, error) {
	position, out := Position{Format: s.format.Name}, s.newOut(sink)
	body := &samplingReader{Reader: cancellable{ctx, s.text}, out: out}
	var err error
	switch s.shape {
	case asRows:
		err = s.readRows(ctx, out)
	case asDocument:
		err = s.format.ReadDocument(s.file.Path, body, out)
	case asLines:
		position.Unfinished, err = s.readParts(ctx, out)
	}
	s.state.Dialogue.look(body.start, out)
	if err = cmp.Or(err, s.state.Dialogue.check(out)); err != nil {
		return position, err
	}
	// Until a session has begun, skipped records are counted in memory and would be lost.
	if s.state.Last = out.Last; s.Appendable() && out.Last != nil {
		position.Offset = s.offset
	}
	if position.Offset > 0 && !s.file.Once {
		if position.State, err = json.Marshal(s.state); err != nil {
			return position, fmt.Errorf("save the reader's state: %w", err)
		}
	}
	return position, out.CloseAll()
}

func (s *Source) newOut(sink reader.Sink) *reader.Out {
	out := reader.NewOut(sink)
	out.Last, out.Modified, out.Fork = s.state.Last, s.file.Modified, s.format.Forked
	return out
}

// Close gives back the source's buffer.
func (s *Source) Close() {
	s.text.Reset(nil)
	buffers.Put(s.text)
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
