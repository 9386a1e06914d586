package spill

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"testing/iotest"
)

func TestABufferReadsBackAndItsFileShowsNothing(t *testing.T) {
	for _, size := range []int{0, 5, blockSize, keptInMemory + 2*blockSize + 5} {
		content := bytes.Repeat([]byte("a secret "), size/9+1)[:size]
		var b Buffer
		for piece := range slices.Chunk(content, 100_000) {
			_, _ = b.Write(piece)
		}
		if got, err := io.ReadAll(b.Reader()); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%d bytes came back as %d, with the error %v", size, len(got), err)
		}
		switch {
		case size < blockSize:
			if err := iotest.TestReader(b.Reader(), content); err != nil {
				t.Error(err)
			}
		case size > keptInMemory:
			if stored, _ := io.ReadAll(b.store.file); len(stored) < 2*blockSize || bytes.Contains(stored, []byte("secret")) {
				t.Errorf("the file has %d bytes, or shows the text", len(stored))
			}
		}
	}
}
