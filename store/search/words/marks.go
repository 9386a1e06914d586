package words

import (
	"bytes"
	"math/bits"
	"unicode/utf8"
)

// markSet has a bit for each ASCII mark and each byte that followed it.
// The index cannot look up a word by its first letter, and #1 or -v has no more.
type markSet [utf8.RuneSelf][2]uint64

// follower is 0 for the bytes that say nothing after a mark.
var follower = func() (table [256]byte) {
	for c := byte('!'); c < utf8.RuneSelf; c++ {
		if table[c] = c; isCapital(c) {
			table[c] = lowered[c]
		}
	}
	return table
}()

func (m *markSet) add(mark, next byte) {
	next = follower[next]
	m[mark%utf8.RuneSelf][next/64%2] |= 1 << (next % 64)
}

// drain appends the signs of the marks, and empties the set.
func (m *markSet) drain(signs []uint64) []uint64 {
	for mark := range m {
		followers := &m[mark]
		if followers[0]|followers[1] == 0 {
			continue
		}
		if followers[0] |= 1; isHidden(byte(mark)) {
			*followers = [2]uint64{1}
		}
		for half, set := range followers {
			for ; set != 0; set &= set - 1 {
				signs = append(signs, mix(uint64(mark), uint64(64*half+bits.TrailingZeros64(set))))
			}
		}
		clear(followers[:])
	}
	return signs
}

// isHidden is true of Markdown's backticks and stars, which a page does not show.
func isHidden(c byte) bool { return c == '`' || c == '*' }

// Most marks need no second look: only one that is hidden, or that may end the name of a language.
var notable = [256]bool{'`': true, '*': true, '+': true, '#': true}

func (s *Splitter) noteMarks(block int, marks uint64) {
	window := (*[blockSize + 1]byte)(s.piece.text[block:])
	for ; marks != 0; marks &= marks - 1 {
		offset := bits.TrailingZeros64(marks) % blockSize
		mark := window[offset]
		if s.marks.add(mark, window[offset+1]); notable[mark] {
			s.noteRareMark(block + offset)
		}
	}
}

func (s *Splitter) noteRareMark(at int) {
	p := &s.piece
	if at == 0 {
		return
	}
	before := p.text[at-1]
	if isHidden(p.text[at]) {
		// The mark before is followed by each of a run of them, and by what comes after it.
		for isShown := follower[before] != 0 && lowered[before] == 0 && !isHidden(before); isShown && isHidden(p.text[at]); at++ {
			s.marks.add(before, p.text[at+1])
		}
		return
	}
	if earlier, _ := utf8.DecodeLastRune(p.text[:at-1]); lowered[before] == 0 || wordRune(earlier) {
		return
	}
	for _, suffix := range [...]string{"++", "#"} {
		if bytes.HasPrefix(p.text[at:], []byte(suffix)) {
			p.Words = append(p.Words, p.token(int32(at-1), int32(at+len(suffix))))
		}
	}
}
