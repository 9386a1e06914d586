package formats

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"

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
	zipMagic = "PK\x03\x04"
	// exportName matches the chats in a data export, which a large one splits into numbered files.
	exportName = "conversations*.json"
)

// ErrBomb refuses a file that unpacks past MaxExpansion.
var ErrBomb = fmt.Errorf("it unpacks to over %d times its size, which no transcript does", MaxExpansion)

func isZstd(start []byte) bool {
	// A start that is too short for the whole header still shows the magic number.
	err := new(zstd.Header).Decode(start)
	return err == nil || len(start) > 4 && errors.Is(err, io.ErrUnexpectedEOF)
}

func (s *Source) beginZstd() error {
	packed, err := meter(s.file)
	if err != nil {
		return err
	}
	// With a concurrency of one, the decoder starts no goroutine and needs no closing.
	decoder, err := zstd.NewReader(io.NewSectionReader(packed, 0, packed.size),
		zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxWindow))
	if err != nil {
		return err
	}
	return s.recognise(unpacking{packed, decoder})
}

func (s *Source) beginZip() error {
	packed, err := meter(s.file)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(packed, packed.size)
	if err != nil {
		return fmt.Errorf("the zip is damaged or cut short: %w", err)
	}
	entries := slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		matched, _ := path.Match(exportName, path.Base(entry.Name))
		return !matched
	})
	s.nextDocument = func() error {
		for len(entries) > 0 {
			content, err := entries[0].Open()
			if entries = entries[1:]; err == nil {
				err = s.recognise(unpacking{packed, content})
			}
			if err == nil && s.isDocument {
				return nil
			}
			if err != nil && !errors.Is(err, ErrEmpty) && !errors.Is(err, ErrNotTranscript) {
				return err
			}
		}
		return io.EOF
	}
	if err = s.nextDocument(); errors.Is(err, io.EOF) {
		return ErrNotTranscript
	}
	return err
}

// packedFile counts what is read from a compressed file, and what that unpacks to.
type packedFile struct {
	file                 *os.File
	size, read, unpacked int64
}

func meter(file *os.File) (*packedFile, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return &packedFile{file: file, size: info.Size()}, nil
}

func (f *packedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	// A zip's entries can overlap, and bytes that are read again earn nothing more.
	f.read = min(f.read+int64(n), f.size)
	return n, err
}

type unpacking struct {
	from    *packedFile
	content io.Reader
}

func (u unpacking) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if u.from.unpacked += int64(n); u.from.unpacked > MaxLine+MaxExpansion*u.from.read {
		return 0, ErrBomb
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("it cannot be unpacked: %w", err)
	}
	return n, err
}
