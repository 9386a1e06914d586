package formats

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// Limits on compressed files.
const (
	// MaxExpansion is how many bytes one compressed byte may give, once MaxLine bytes have been unpacked.
	MaxExpansion = 250
	// MaxWindow is the most memory that a zstd stream may ask for.
	MaxWindow = 128 << 20
)

const (
	zipMagic    = "PK\x03\x04"
	sqliteMagic = "SQLite format 3\x00"
)

// ErrBomb refuses a file that unpacks past MaxExpansion.
var ErrBomb = fmt.Errorf("it unpacks to over %d times its size, which no transcript does", MaxExpansion)

func isZstd(start []byte) bool {
	// A start that is too short for the whole header still shows the magic number.
	err := new(zstd.Header).Decode(start)
	return err == nil || len(start) > 4 && errors.Is(err, io.ErrUnexpectedEOF)
}

func unpackZstd(packed io.Reader) (io.Reader, error) {
	sizes := &expansion{}
	// With a concurrency of one, the decoder starts no goroutine and needs no closing.
	decoder, err := zstd.NewReader(io.TeeReader(packed, sizes), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxWindow))
	return unpacking{sizes, decoder}, err
}

// expansion counts what is read from a compressed file, and what that unpacks to.
type expansion struct{ packed, unpacked int64 }

func (e *expansion) Write(packed []byte) (int, error) {
	e.packed += int64(len(packed))
	return len(packed), nil
}

type unpacking struct {
	sizes   *expansion
	content io.Reader
}

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if u.sizes.unpacked += int64(n); u.sizes.unpacked > MaxLine+MaxExpansion*u.sizes.packed {
		return 0, ErrBomb
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("it cannot be unpacked: %w", err)
	}
	return n, err
}
