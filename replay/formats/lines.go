package formats

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime/debug"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-json"
	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// MaxLine is the longest line that is read, in bytes.
const MaxLine = 64 << 20

// giantLine is far beyond any usual record.
const giantLine = 16 << 20

// damagedStart is how much of a longer line is kept in hand.
const damagedStart = 4 << 10

// A crash leaves NULs before the next line, and joining files leaves BOMs.
const linePadding = " \t\r\n\x00\uFEFF"

// readLines feeds the reader every whole line. A last line with no newline is
// whole if it parses; otherwise it is left for the next read. If after is set, it sees each line once it has been read.
func (s *Source) readLines(ctx context.Context, out *reader.Out, after func(line []byte)) (unfinished bool, err error) {
	for ctx.Err() == nil && out.Err() == nil {
		line, size, err := s.nextLine()
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return false, err
		}
		line = bytes.Trim(line, linePadding)
		switch {
		case len(line) == 0, s.readRecord(line, out):
		case atEnd:
			return true, nil
		default:
			out.Damaged(s.state.Newlines + 1)
		}
		if after != nil {
			after(line)
		}
		if len(line) <= bufferSize {
			// A borrower that has kept any of it then fails its tests, and not only on a large file.
			clear(line)
		}
		s.offset += size
		if atEnd {
			return false, out.Err()
		}
		s.state.Newlines++
	}
	return false, errors.Join(ctx.Err(), out.Err())
}

// readRecord hands the reader a line, if that is a JSON object.
func (s *Source) readRecord(line []byte, out *reader.Out) bool {
	// A line that is longer than the buffer has memory of its own. The faster check would copy it.
	long := len(line) > bufferSize
	if line[0] != '{' || !long && !json.Valid(line) || long && !jsontext.Value(line).IsValid(reader.Lenient...) {
		return false
	}
	text := unsafe.String(unsafe.SliceData(line), len(line))
	switch borrower, borrows := s.state.Reader.(reader.Borrower); {
	case !long && !borrows || !utf8.Valid(line):
		s.state.Reader.Record(gjson.Parse(reader.ValidText(line)), out)
	case long:
		s.state.Reader.Record(gjson.Parse(text), out)
	default:
		borrower.Borrow(text, out)
	}
	s.state.Dialogue.look(line, out)
	return true
}

// nextLine returns a line and its size in the file. Of a line over MaxLine it
// returns only the start, which then counts as damaged.
func (s *Source) nextLine() ([]byte, int64, error) {
	line, err := s.text.ReadSlice('\n')
	size := int64(len(line))
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, size, err
	}
	pieces := [][]byte{bytes.Clone(line)}
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.text.ReadSlice('\n')
		if size += int64(len(line)); size <= MaxLine+int64(len("\r\n")) {
			pieces = append(pieces, bytes.Clone(line))
		} else {
			pieces = [][]byte{pieces[0][:damagedStart]}
		}
	}
	line = bytes.Join(pieces, nil)
	if len(line) >= giantLine {
		// The collector would not give the pieces back before the reader has made its own copy.
		debug.FreeOSMemory()
	}
	return line, size, err
}
