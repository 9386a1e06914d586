package segment

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"turnfold/store/search/words"
)

// Dictionary is a run of blocks that hold words in order. An entry is the number of bytes that its word shares with
// the one before, the rest of the word, a 0, the gaps between its documents as uvarints, and a 0.
type Dictionary struct {
	FirstBlock int
	// Firsts has the first word of each block.
	Firsts []string
	// Spellings is a Bloom filter of the words that are letters only, since a slip is looked for in hundreds of spellings.
	Spellings []byte
}

const spellingsInSlot = 4

// Lookup is a word to find or, if it is open, the start of any number of them.
type Lookup struct {
	text string
	open bool
	// spelling is 0 unless Spellings can rule it out.
	spelling uint64
}

// Word looks for one word.
func Word(text string) Lookup { return Lookup{text: text, spelling: spellingOf(text)} }

// Starting looks for every word that starts with text.
func Starting(text string) Lookup { return Lookup{text: text, open: true} }

func spellingOf(word string) uint64 {
	if !words.IsSpelt(strings.TrimPrefix(word, words.Inner)) {
		return 0
	}
	return xxh3.HashString(word)
}

func (d *Dictionary) slotOf(spelling uint64) []byte {
	return d.Spellings[8*slotOf(spelling, len(d.Spellings)/8):]
}

// Blocks gives the blocks that may hold what is looked for, from first up to end.
func (d *Dictionary) Blocks(l Lookup) (first, end int) {
	if l.spelling != 0 && bitsOf(l.spelling)&^binary.LittleEndian.Uint64(d.slotOf(l.spelling)) != 0 {
		return 0, 0
	}
	end, found := slices.BinarySearch(d.Firsts, l.text)
	if found {
		end++
	}
	first = max(end-1, 0)
	for l.open && end < len(d.Firsts) && strings.HasPrefix(d.Firsts[end], l.text) {
		end++
	}
	return d.FirstBlock + first, d.FirstBlock + end
}

// Postings are the documents that have a word.
type Postings []byte

// All gives their numbers.
func (p Postings) All(yield func(document int) bool) {
	for document := -1; len(p) > 0; {
		gap, size := uint64(p[0]), 1
		if gap >= 0x80 {
			gap, size = binary.Uvarint(p)
		}
		if document += int(uint16(gap)); size <= 0 || !yield(document) {
			return
		}
		p = p[size:]
	}
}

// Find visits the words of a block that are looked for. Visit must not keep a word. It is false if the block is damaged.
func (l Lookup) Find(block []byte, visit func(word []byte, postings Postings)) bool {
	word, wanted := make([]byte, 0, 32), []byte(l.text)
	for len(block) > 0 {
		shared := int(block[0])
		rest, after, _ := bytes.Cut(block[1:], []byte{0})
		postings, next, ended := bytes.Cut(after, []byte{0})
		if !ended || shared > len(word) {
			return false
		}
		word, block = append(word[:shared], rest...), next
		if bytes.HasPrefix(word, wanted) && (l.open || len(word) == len(wanted)) {
			visit(word, postings)
		} else if bytes.Compare(word, wanted) > 0 {
			break
		}
	}
	return true
}

// dictionaryWriter is given the words in order.
type dictionaryWriter struct {
	blocks       [][]byte
	firsts       []string
	spellings    []uint64
	block, entry []byte
	previous     string
}

func (w *dictionaryWriter) add(word string, documents []uint16) {
	w.entry = w.entry[:0]
	previous := -1
	for _, document := range documents {
		w.entry, previous = binary.AppendUvarint(w.entry, uint64(int(document)-previous)), int(document)
	}
	if len(w.block)+len(word)+len(w.entry)+3 > blockSize {
		w.endBlock()
	}
	if w.block == nil {
		w.block, w.firsts = make([]byte, 0, blockSize), append(w.firsts, strings.Clone(word))
	}
	shared := 0
	for shared < min(len(word), len(w.previous)) && word[shared] == w.previous[shared] {
		shared++
	}
	w.block = append(append(append(w.block, byte(shared)), word[shared:]...), 0)
	w.block, w.previous = append(append(w.block, w.entry...), 0), word
	if spelling := spellingOf(word); spelling != 0 {
		w.spellings = append(w.spellings, spelling)
	}
}

func (w *dictionaryWriter) endBlock() {
	if w.block != nil {
		w.blocks, w.block, w.previous = append(w.blocks, w.block), nil, ""
	}
}

// finish appends the blocks, and leaves the writer ready for another dictionary.
func (w *dictionaryWriter) finish(blocks [][]byte) (Dictionary, [][]byte) {
	w.endBlock()
	d := Dictionary{FirstBlock: len(blocks), Firsts: w.firsts, Spellings: make([]byte, 8*(len(w.spellings)/spellingsInSlot+1))}
	for _, spelling := range w.spellings {
		slot := d.slotOf(spelling)
		binary.LittleEndian.PutUint64(slot, binary.LittleEndian.Uint64(slot)|bitsOf(spelling))
	}
	blocks = append(blocks, w.blocks...)
	w.blocks, w.firsts, w.spellings = nil, nil, w.spellings[:0]
	return d, blocks
}
