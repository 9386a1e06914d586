package store

import (
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/tinylib/msgp/msgp"

	"turnfold/store/chunk"
	"turnfold/store/db"
)

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func borrowBuffer() []byte { return (*scratch.Get().(*[]byte))[:0] }

func returnBuffer(buffer []byte) {
	if cap(buffer) <= 8*chunk.Size {
		scratch.Put(&buffer)
	}
}

// giantSize is far beyond any usual event.
const giantSize = 16 << 20

// makeRoom precedes a step that copies so many bytes. A giant event leaves a copy of itself behind at
// each step from its line to SQLite, faster than the collector would give them back.
func makeRoom(size int) {
	if size >= giantSize {
		debug.FreeOSMemory()
	}
}

// compress uses S2, which takes an eighth more disk than zstd and less than half the time. Nothing permanent depends on it.
func compress(raw []byte) []byte {
	makeRoom(len(raw))
	buffer := borrowBuffer()
	buffer = s2.Encode(buffer[:cap(buffer)], raw) //nolint:staticcheck // Its successor, MinLZ, stops at 8 MB, and one event can be larger.
	defer returnBuffer(buffer)
	return append([]byte{}, buffer...)
}

func decompress(data, into []byte) ([]byte, error) {
	raw, err := s2.Decode(into[:cap(into)], data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", db.ErrDamaged, err)
	}
	return raw, nil
}

func pack(value msgp.Marshaler) []byte {
	raw, _ := value.MarshalMsg(borrowBuffer()) // generated marshalers only append
	defer returnBuffer(raw)
	return compress(raw)
}

func unpack(data []byte, into msgp.Unmarshaler) error {
	raw, err := decompress(data, borrowBuffer())
	if err != nil {
		return err
	}
	defer returnBuffer(raw)
	return decode(raw, into)
}

func encode(value msgp.Marshaler) []byte {
	raw, _ := value.MarshalMsg(nil)
	return raw
}

func decode(raw []byte, into msgp.Unmarshaler) error {
	if _, err := into.UnmarshalMsg(raw); err != nil {
		return fmt.Errorf("%w: %w", db.ErrDamaged, err)
	}
	return nil
}
