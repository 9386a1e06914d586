// Package spill keeps what is too large for memory in a temporary file, which has no name and is encrypted
// with a key that only this process has. So nothing is left behind, however the process ends.
package spill

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
)

// keptInMemory spares all but large sessions the file.
const keptInMemory = 1 << 20

// Store holds blobs. Its zero value is ready, and the collector closes its file. Get is safe for concurrent use, and Put is not.
type Store struct {
	inMemory int
	file     *os.File
	cipher   cipher.AEAD
	size     int64
	// noFile says that it could not be made, or is full.
	noFile bool
}

// Blob is the place of some bytes in a Store.
type Blob struct {
	Size   int
	offset int64
	// data is nil if they are in the file.
	data []byte
}

// Put stores a copy of data. It falls back on memory, so that a full or read-only disk stops nothing.
func (s *Store) Put(data []byte) Blob {
	if s.inMemory+len(data) > keptInMemory && !s.noFile {
		blob, err := s.write(data)
		if err == nil {
			return blob
		}
		s.noFile = true
	}
	s.inMemory += len(data)
	return Blob{Size: len(data), data: append([]byte{}, data...)}
}

// Get returns bytes that must not be changed.
func (s *Store) Get(blob Blob) ([]byte, error) {
	if blob.data != nil {
		return blob.data, nil
	}
	sealed := make([]byte, blob.Size+s.cipher.Overhead())
	if _, err := s.file.ReadAt(sealed, blob.offset); err != nil {
		return nil, fmt.Errorf("reading a temporary file: %w", err)
	}
	data, err := s.cipher.Open(sealed[:0], nil, sealed, nil)
	if err != nil {
		return nil, fmt.Errorf("reading a temporary file: %w", err)
	}
	return slices.Clip(data), nil
}

func (s *Store) write(data []byte) (Blob, error) {
	if s.file == nil {
		if err := s.open(); err != nil {
			return Blob{}, err
		}
	}
	blob := Blob{Size: len(data), offset: s.size}
	written, err := s.file.WriteAt(s.cipher.Seal(nil, nil, data, nil), s.size)
	s.size += int64(written)
	return blob, err
}

func (s *Store) open() error {
	key := make([]byte, 16)
	_, _ = rand.Read(key) // it never fails
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	if s.cipher, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return err
	}
	// On Windows, only a file that was opened through a Root can be removed while it is open.
	dir, err := os.OpenRoot(os.TempDir())
	if err != nil {
		return err
	}
	defer dir.Close()
	name := "turnfold-" + rand.Text()
	file, err := dir.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := dir.Remove(name); err != nil {
		return errors.Join(err, file.Close(), dir.Remove(name))
	}
	s.file = file
	return nil
}
