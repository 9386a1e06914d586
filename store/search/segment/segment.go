// Package segment is the form of the search index: which documents of some texts have each word, and a filter of each text's signs.
// A segment is built once, as a head and numbered blocks, and a query reads only the blocks that it needs. There is no I/O here.
package segment

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
)

const (
	// Documents is how many each text may have. A document's number is its text's position times this, plus its own.
	Documents = 5
	// MostTexts keeps a document's number within 16 bits.
	MostTexts = 8192
	// blockSize lets four blocks share a page of the database.
	blockSize = 2000
)

// Head says what a segment holds, and in which blocks. It is block 0.
type Head struct {
	// IDs are those of its texts, by their positions.
	IDs []int64
	// There are several dictionaries only where one would have taken too much memory to build.
	Dictionaries []Dictionary
	Signs        Signs
}

func (h *Head) encode() []byte {
	var encoded bytes.Buffer
	_ = gob.NewEncoder(&encoded).Encode(h) // its types always encode
	return encoded.Bytes()
}

// DecodeHead reads block 0.
func DecodeHead(block []byte) (*Head, error) {
	var h Head
	if err := gob.NewDecoder(bytes.NewReader(block)).Decode(&h); err != nil {
		return nil, fmt.Errorf("reading the head of a segment: %w", err)
	}
	lacksSpellings := func(d Dictionary) bool { return len(d.Spellings) < 8 }
	if len(h.IDs) > MostTexts || h.Signs.Slots < 1 || slices.ContainsFunc(h.Dictionaries, lacksSpellings) {
		return nil, errors.New("the head of a segment makes no sense")
	}
	return &h, nil
}

// bitsOf picks the bits that a hash has in a slot of a Bloom filter.
func bitsOf(hash uint64) uint64 {
	return 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) | 1<<(hash>>40&63)
}

// slotOf spreads hashes evenly over some slots. It uses other bits than bitsOf.
func slotOf(hash uint64, slots int) int { return int(uint64(uint32(hash)) * uint64(slots) >> 32) }
