package store

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/tinylib/msgp/msgp"
)

var scratch = sync.Pool{New: func() any { return new([]byte) }}

func borrowBuffer() []byte { return (*scratch.Get().(*[]byte))[:0] }

func returnBuffer(buffer []byte) {
	if cap(buffer) <= 8*chunkSize {
		scratch.Put(&buffer)
	}
}

// compress uses S2, which takes an eighth more disk than zstd and less than half the time.
func compress(raw, into []byte) []byte {
	return s2.Encode(into[:cap(into)], raw) //nolint:staticcheck // Its successor, MinLZ, stops at 8 MB, and one event can be larger.
}

func decompress(data, into []byte) ([]byte, error) {
	raw, err := s2.Decode(into[:cap(into)], data)
	if err != nil {
		return nil, fmt.Errorf("stored data is damaged: %w", err)
	}
	return raw, nil
}

// withRaw lends use the decompressed data.
func withRaw(data []byte, use func(raw []byte) error) error {
	raw, err := decompress(data, borrowBuffer())
	if err != nil {
		return err
	}
	defer returnBuffer(raw)
	return use(raw)
}

func pack(value msgp.Marshaler) []byte { return compress(encode(value), nil) }

func unpack(data []byte, into msgp.Unmarshaler) error {
	return withRaw(data, func(raw []byte) error { return decode(raw, into) })
}

// encode cannot fail: generated marshalers only append.
func encode(value msgp.Marshaler) []byte {
	raw, _ := value.MarshalMsg(nil)
	return raw
}

func decode(raw []byte, into msgp.Unmarshaler) error {
	_, err := into.UnmarshalMsg(raw)
	return err
}
