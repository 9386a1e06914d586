package words

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// blockSize is how many bytes are looked at together, with a bit for each.
const blockSize = 64

// findEdges goes through the piece's text, which has padding after length. It also notes all that is between words.
func (s *Splitter) findEdges(length int) {
	text, edges, count := s.piece.text, slices.Grow(s.edges[:0], length+blockSize)[:length+blockSize], 0
	// The block before may end in a word, and inside one of its characters.
	var endedInWord, spilt uint64
	for at := 0; at <= length; at += blockSize {
		block := (*[blockSize]byte)(text[at:])
		inWord, marks, isASCII := classify(block)
		if inWord, spilt = inWord|spilt, 0; !isASCII {
			var letters uint64
			letters, spilt = s.readCharacters(at, characterStarts(block))
			inWord |= letters
		}
		for changes := inWord ^ (inWord<<1 | endedInWord); changes != 0; changes &= changes - 1 {
			edges[count] = int32(at + bits.TrailingZeros64(changes))
			count++
		}
		endedInWord = inWord >> (blockSize - 1)
		s.noteMarks(at, marks)
	}
	s.edges = edges[:count]
}

// classify finds the ASCII letters and digits, and the ASCII punctuation.
func classify(block *[blockSize]byte) (inWord, marks uint64, isASCII bool) {
	var all, visible uint64
	for at := 0; at < blockSize; at += 8 {
		eight := binary.LittleEndian.Uint64(block[at:])
		inWord = inWord>>8 | gathered(within(eight|smallBits, 'a', 'z')|within(eight, '0', '9'))
		visible = visible>>8 | gathered(within(eight, '!', 0x7f))
		all |= eight
	}
	return inWord, visible &^ inWord, all&highBits == 0
}

// characterStarts finds the first byte of each character that is not ASCII.
func characterStarts(block *[blockSize]byte) (starts uint64) {
	for at := 0; at < blockSize; at += 8 {
		eight := binary.LittleEndian.Uint64(block[at:])
		starts = starts>>8 | gathered(eight&(eight<<1)&highBits)
	}
	return starts
}

// readCharacters returns the bytes of those that are part of a spaced word, in this block and in the next, and notes the others.
func (s *Splitter) readCharacters(block int, starts uint64) (inWord, spilt uint64) {
	p := &s.piece
	for ; starts != 0; starts &= starts - 1 {
		offset := bits.TrailingZeros64(starts)
		r, size := utf8.DecodeRune(p.text[block+offset:])
		switch start, end := int32(block+offset), int32(block+offset+size); {
		case unspaced(r):
			p.Words = append(p.Words, p.token(start, end))
			if next, size := utf8.DecodeRune(p.text[end:]); unspaced(next) {
				p.Words = append(p.Words, p.token(start, end+int32(size)))
			}
		case wordRune(r):
			bytes := uint64(1)<<size - 1
			inWord, spilt = inWord|bytes<<offset, bytes>>(blockSize-offset)
		default:
			p.Signs = append(p.Signs, mix(uint64(r), 0))
		}
	}
	return inWord, spilt
}
