package spill

import (
	"io"
	"sync"
)

const blockSize = 256 << 10

// Buffer is a file that is written once and then read. Its zero value is ready.
type Buffer struct {
	store  Store
	blocks []Blob
	// last is the block that is not full.
	last []byte

	mu sync.Mutex
	// open is the content of the block at opened, which was read last.
	open   []byte
	opened int
}

// Write never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		room := min(blockSize-len(b.last), len(rest))
		if b.last, rest = append(b.last, rest[:room]...), rest[room:]; len(b.last) == blockSize {
			b.blocks, b.last = append(b.blocks, b.store.Put(b.last)), b.last[:0]
		}
	}
	return len(p), nil
}

// Reader reads what has been written, from its start.
func (b *Buffer) Reader() *io.SectionReader {
	return io.NewSectionReader(b, 0, int64(len(b.blocks))*blockSize+int64(len(b.last)))
}

// ReadAt implements io.ReaderAt.
func (b *Buffer) ReadAt(p []byte, offset int64) (n int, _ error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for n < len(p) {
		at := offset + int64(n)
		block, err := b.block(int(at / blockSize))
		if err != nil {
			return n, err
		}
		if int(at%blockSize) >= len(block) {
			return n, io.EOF
		}
		n += copy(p[n:], block[at%blockSize:])
	}
	return n, nil
}

func (b *Buffer) block(i int) (_ []byte, err error) {
	switch {
	case i > len(b.blocks):
		return nil, io.EOF
	case i == len(b.blocks):
		return b.last, nil
	case b.open == nil || b.opened != i:
		b.open, err = b.store.Get(b.blocks[i])
		b.opened = i
	}
	return b.open, err
}
