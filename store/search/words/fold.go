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
	start := len(folded)
	folded = foldKeepingCapitals(folded, text)
	lower(folded[start:])
	return folded
}

// foldKeepingCapitals leaves A to Z as they are, since they show where the parts of an identifier start.
func foldKeepingCapitals(folded []byte, text string) []byte {
	for len(text) > 0 {
		size := plainLength(text)
		folded, text = append(folded, text[:size]...), text[size:]
		if len(text) > 0 {
			folded, size = foldNext(folded, text)
			text = text[size:]
		}
	}
	return folded
}

// plainLength counts the bytes that text starts with that are ASCII, and no escape.
func plainLength(text string) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		eight := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
		notEscape := (eight ^ escape*eachByte) + 0x7f*eachByte
		if (eight|^notEscape)&highBits != 0 {
			break
		}
	}
	for at < len(text) && text[at] < utf8.RuneSelf && text[at] != escape {
		at++
	}
	return at
}

// lower lowers A to Z in place.
func lower(text []byte) {
	for ; len(text) >= 8; text = text[8:] {
		eight := binary.LittleEndian.Uint64(text)
		binary.LittleEndian.PutUint64(text, eight|within(eight, 'A', 'Z')>>2)
	}
	for i, c := range text {
		if isCapital(c) {
			text[i] += 'a' - 'A'
		}
	}
}

func isCapital(c byte) bool { return c-'A' < 26 }

func isSmall(c byte) bool { return c-'a' < 26 }

func isDigit(c byte) bool { return c-'0' < 10 }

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
		return append(folded, byte(r)), 1
	// Arrows and box drawing fill tool output, and have nothing to fold.
	case r >= 0x2190 && r < 0x2c00, unspaced(r) && r < 0xff00:
		return append(folded, text[:size]...), size
	}
	parts := string(norm.NFKD.PropertiesString(text).Decomposition())
	if parts == "" {
		parts = text[:size]
	}
	for _, part := range parts {
		if part >= utf8.RuneSelf {
			part = unicode.ToLower(part)
		}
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
	return r >= 0x0e00 && (r < 0x0e80 || r >= 0x3040 && r < 0xa000 || r >= 0xac00 && r < 0xd7b0 ||
		r >= 0xf900 && r < 0xfb00 || r >= 0x20000 && r < 0x32400)
}
