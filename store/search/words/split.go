package words

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// maxWord cuts hashes and encoded data short. A longer word is found by its start.
const maxWord = 24

var asciiWord = func() (table [256]bool) {
	for c := range utf8.RuneSelf {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

func wordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return asciiWord[r]
	}
	return (r < 0x2190 || r >= 0x2c00) && !unspaced(r) && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// split visits the words of folded text. An unspaced script gives each character
// and each pair, and "c++" or "f#" gives itself as well as its letter.
func split(folded []byte, visit func(word []byte, end int)) {
	for i := 0; i < len(folded); {
		c := folded[i]
		if c < utf8.RuneSelf && !asciiWord[c] {
			i++
			continue
		}
		end := wordEnd(folded, i)
		if end == i {
			r, size := utf8.DecodeRune(folded[i:])
			if end += size; unspaced(r) {
				visit(folded[i:end], end)
				if next, size := utf8.DecodeRune(folded[end:]); unspaced(next) {
					visit(folded[i:end+size], end+size)
				}
			}
			i = end
			continue
		}
		cut := min(end, i+maxWord)
		for cut < end && !utf8.RuneStart(folded[cut]) {
			cut++
		}
		visit(folded[i:cut], end)
		if end-i == 1 {
			for _, suffix := range []string{"++", "#"} {
				if bytes.HasPrefix(folded[end:], []byte(suffix)) {
					visit(folded[i:end+len(suffix)], end+len(suffix))
				}
			}
		}
		i = end
	}
}

func wordEnd(folded []byte, i int) int {
	for {
		for i < len(folded) && asciiWord[folded[i]] {
			i++
		}
		if i == len(folded) || folded[i] < utf8.RuneSelf {
			return i
		}
		r, size := utf8.DecodeRune(folded[i:])
		if !wordRune(r) {
			return i
		}
		i += size
	}
}

// Set gathers distinct words. SQLite indexes text slowly, and most words repeat.
type Set struct {
	folded, list []byte
	// seen is a cache of hashes. A word that it has lost is only listed twice.
	seen [1 << 13]uint64
}

// Add adds the words of text.
func (s *Set) Add(text string) {
	s.folded = Fold(s.folded[:0], text)
	split(s.folded, func(word []byte, _ int) {
		hash := xxhash.Sum64(word)
		if slot := &s.seen[hash%uint64(len(s.seen))]; *slot != hash {
			*slot = hash
			s.list = append(append(s.list, word...), ' ')
		}
	})
}

// Take returns the words, separated by spaces, and empties the set.
func (s *Set) Take() string {
	list := string(s.list)
	if s.list = s.list[:0]; list != "" {
		clear(s.seen[:])
	}
	return list
}
