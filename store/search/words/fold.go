// Package words is how search sees text: folded for case and accents, and split into words.
package words

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const escape = 0x1b

// plain spells the letters that have no decomposition as people type them without the key.
var plain = map[rune]string{'ß': "ss", 'ø': "o", 'ł': "l", 'đ': "d", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ς': "σ", '’': "'"}

// Fold appends text to folded in lower case, without accents or terminal colours.
func Fold(folded []byte, text string) []byte {
	for len(text) > 0 {
		if len(text) >= 8 {
			if lower, isPlain := foldEight(binary.LittleEndian.Uint64([]byte(text[:8]))); isPlain {
				folded, text = binary.LittleEndian.AppendUint64(folded, lower), text[8:]
				continue
			}
		}
		for len(text) > 1 && text[0] < utf8.RuneSelf && text[0] != escape {
			folded, text = append(folded, lowerASCII[text[0]]), text[1:]
		}
		var size int
		folded, size = foldNext(folded, text)
		text = text[size:]
	}
	return folded
}

// foldEight lowers eight bytes at once, if they are all ASCII and none is an escape.
func foldEight(eight uint64) (lower uint64, isPlain bool) {
	const each, high = 0x0101010101010101, 0x8080808080808080
	// Adding to a 7-bit byte carries into its high bit if it is at least some value.
	notEscape := (eight ^ escape*each) + 0x7f*each
	capitals := (eight + (0x80-'A')*each) &^ (eight + (0x7f-'Z')*each) & high
	return eight | capitals>>2, (eight|^notEscape)&high == 0
}

var lowerASCII = func() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
		if 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

// foldNext folds the character or escape sequence that text starts with, and returns its size.
func foldNext(folded []byte, text string) ([]byte, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == escape && len(text) > 1 && text[1] == '[':
		size = 2
		for size < len(text) && text[size] >= ' ' && text[size] < '@' {
			size++
		}
		return folded, min(size+1, len(text))
	case r < utf8.RuneSelf:
		return append(folded, lowerASCII[r]), 1
	// Arrows and box drawing fill tool output, and have nothing to fold.
	case r >= 0x2190 && r < 0x2c00, unspaced(r) && r < 0xff00:
		return append(folded, text[:size]...), size
	}
	parts := string(norm.NFKD.PropertiesString(text).Decomposition())
	if parts == "" {
		parts = text[:size]
	}
	for _, part := range parts {
		part = unicode.ToLower(part)
		if spelling, found := plain[part]; found {
			folded = append(folded, spelling...)
		} else if part < 0x300 || part > 0x36f {
			folded = utf8.AppendRune(folded, part)
		}
	}
	return folded, size
}

// Span is a range of bytes.
type Span struct{ Start, End int }

// Unfold turns ascending spans of Fold(text) into spans of text.
func Unfold(text string, spans []Span) []Span {
	var buffer []byte
	at, foldedAt := 0, 0
	// advance passes what folds to nothing too, so that an accent stays with its letter.
	advance := func(target int) int {
		for at < len(text) {
			if text[at] < utf8.RuneSelf && text[at] != escape && foldedAt < target {
				at, foldedAt = at+1, foldedAt+1
				continue
			}
			var size int
			buffer, size = foldNext(buffer[:0], text[at:])
			if foldedAt >= target && len(buffer) > 0 {
				break
			}
			at, foldedAt = at+size, foldedAt+len(buffer)
		}
		return at
	}
	unfolded := make([]Span, len(spans))
	for i, span := range spans {
		unfolded[i] = Span{advance(span.Start), advance(span.End)}
	}
	return unfolded
}

// unspaced says whether r is from a script that puts no spaces between words.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r < 0x0e80 || r >= 0x3040 && r < 0xa000 || r >= 0xac00 && r < 0xd7b0 || r >= 0xf900 && r < 0xfb00 || r >= 0x20000 && r < 0x32400)
}
