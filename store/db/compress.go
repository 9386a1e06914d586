package db

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Data that is kept for good is stored as zstd frames, whose first bytes name the codec and which carry a checksum.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		// The options are valid, so neither can fail.
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(512<<10), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(1<<30))
		return decoder
	})
)

// Compress appends raw to into, compressed.
func Compress(raw, into []byte) []byte { return encoder().EncodeAll(raw, into) }

// Decompress appends what Compress was given to into.
func Decompress(data, into []byte) ([]byte, error) {
	raw, err := decoder().DecodeAll(data, into)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return raw, nil
}
