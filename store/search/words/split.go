package words

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"
)

// pieceSize keeps a splitter's lists in the processor's cache, and its memory the same for any text.
const pieceSize = 16 << 10

// Token is a word in a Piece.
type Token struct {
	// Hash is of the word as the index holds it.
	Hash       uint64
	start, end int32
}

// Piece is what some text is made of. An unspaced script gives each character and each two as a word,
// and "c++" or "f#" gives itself as well as its letter.
type Piece struct {
	// Words may repeat. Ends are those of identifiers, which the index holds after Inner.
	Words, Ends []Token
	// Signs are hashes of what an index of words cannot show: words in a row, a mark or symbol, or an ASCII mark and what follows it.
	Signs []uint64

	// text is folded, and has its capitals.
	text []byte
}

// AppendWord appends a word or an end as the index holds it.
func (p *Piece) AppendWord(to []byte, word Token) []byte {
	start := len(to)
	to = append(to, shortened(p.text[word.start:word.end])...)
	lower(to[start:])
	return to
}

// Splitter takes the texts of one document after another apart.
type Splitter struct {
	// Take is given each piece, which it must not keep.
	Take func(*Piece)

	piece Piece
	// edges has where each word of a spaced script starts and ends.
	edges []int32
	// lastWord and lastPair are hashes, or 0 at the start.
	lastWord, lastPair uint64
	marks              markSet
	// identifiers is a cache of those that the document has had. One that it has lost only gives its ends twice.
	identifiers [512]uint64
	documents   uint64
	starts      []int
}

// Add adds text to the document, on a line of its own.
func (s *Splitter) Add(text string) {
	for text != "" {
		end, next := CutAfter(text, pieceSize)
		s.piece.text, text = append(foldKeepingCapitals(s.piece.text, text[:end]), '\n'), text[next:]
		if len(s.piece.text) >= pieceSize {
			s.split()
			s.handOver()
		}
	}
}

// EndDocument gives Take the rest of the document.
func (s *Splitter) EndDocument() {
	s.split()
	s.piece.Signs = s.marks.drain(s.piece.Signs)
	s.handOver()
	s.documents++
}

func (s *Splitter) handOver() {
	s.Take(&s.piece)
	s.piece.text = s.piece.text[:0]
}

// splitAlone splits a short text that is folded already, and that nothing comes before.
func (s *Splitter) splitAlone(folded []byte) *Piece {
	s.piece.text, s.lastWord, s.lastPair = append(s.piece.text[:0], folded...), 0, 0
	s.split()
	s.piece.Signs = slices.DeleteFunc(s.marks.drain(s.piece.Signs), func(sign uint64) bool { return sign == 0 })
	return &s.piece
}

// split finds all the edges and then hashes the words between them. Neither loop has to guess where a word ends,
// which is most of what a loop over bytes costs.
func (s *Splitter) split() {
	p := &s.piece
	p.Words, p.Ends, p.Signs = p.Words[:0], p.Ends[:0], p.Signs[:0]
	length := len(p.text)
	p.text = append(p.text, make([]byte, 2*blockSize)...)
	s.findEdges(length)
	s.hashWords()
}

func (s *Splitter) hashWords() {
	p, count := &s.piece, len(s.edges)/2
	p.Words = slices.Grow(p.Words, count)[:len(p.Words)+count]
	text, edges, tokens, lastWord, lastPair := p.text, s.edges, p.Words[len(p.Words)-count:], s.lastWord, s.lastPair
	signed := len(p.Signs)
	signs := slices.Grow(p.Signs, 3*count)[:signed+3*count]
	for i := range tokens {
		start, end := edges[2*i], edges[2*i+1]
		low, high := sixteen(text[start:], end-start)
		lowCapitals, highCapitals := capitalsIn(low), capitalsIn(high)
		low |= lowCapitals
		hash := mix(low, high|highCapitals)
		if end-start > 16 || lowCapitals>>8|highCapitals != 0 {
			hash = s.addIdentifier(start, end)
		}
		pair := after(lastWord, low&(1<<(8*pairedStart)-1))
		tokens[i], signs[signed], signs[signed+1] = Token{hash, start, end}, pair, after(lastPair, pair)
		signed += 1 + int(joins[lastWord%uint64(len(joins))])
		if start > 0 && mayEndDash[text[start-1]] && followsDash(text[:start]) {
			signs[signed] = after(pair, '-')
			signed++
		}
		lastWord, lastPair = hash, pair
	}
	p.Signs, s.lastWord, s.lastPair = signs[:signed], lastWord, lastPair
}

// addIdentifier adds the ends of a word that may have parts, and returns its hash.
func (s *Splitter) addIdentifier(start, end int32) uint64 {
	p := &s.piece
	word := p.text[start:end]
	key := xxh3.Hash(word) + s.documents
	if seen := &s.identifiers[key%uint64(len(s.identifiers))]; *seen != key {
		*seen, s.starts = key, partStarts(s.starts[:0], word)
		for _, at := range s.starts {
			part := p.token(start+int32(at), end)
			part.Hash = ^part.Hash
			p.Ends = append(p.Ends, part)
		}
	}
	return p.token(start, end).Hash
}

func (p *Piece) token(start, end int32) Token {
	var hash uint64
	for at, cut := start, start+int32(len(shortened(p.text[start:end]))); at < cut; at += 16 {
		low, high := sixteen(p.text[at:], cut-at)
		hash = mix(hash^(low|capitalsIn(low)), high|capitalsIn(high))
	}
	return Token{hash, start, end}
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return high ^ low
}
