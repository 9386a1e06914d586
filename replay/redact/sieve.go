package redact

import (
	"strings"
	"unicode/utf8"
)

// sieve finds where some words may end, by their last three letters. It takes a fraction of the time of
// splitting a text into words, above all a random text, whose words end where no processor can predict.
type sieve [1 << 15]bool

// sieveCodes gives five bits to each letter, and to the other characters that a sieve can be asked for.
var sieveCodes = func() (codes [256]uint8) {
	for b := range codes {
		switch {
		case letters[b]:
			codes[b] = uint8(b & 31)
		case b >= utf8.RuneSelf:
			codes[b] = 27
		case b == '(':
			codes[b] = 28
		case b == '-' || b == '/':
			codes[b] = 29
		}
	}
	return codes
}()

// sieveOf takes the vocabulary's words of some senses, and other endings.
func sieveOf(senses sense, endings ...string) *sieve {
	for s, list := range wordsBySense {
		if s&senses != 0 {
			endings = append(endings, strings.Fields(list)...)
		}
	}
	var v sieve
	for _, ending := range endings {
		code, step := 0, 1
		for _, b := range []byte(lastOf(ending, 3)) {
			code, step = code<<5|int(sieveCodes[b]), step<<5
		}
		// Anything may come before a shorter ending.
		for ; code < len(v); code += step {
			v[code] = true
		}
	}
	return &v
}

// next finds the last byte of what may be one of the words, or returns the text's length.
func (v *sieve) next(text string, at int) int {
	for code := uint(sieveCodes[byteAt(text, at-1)]); at < len(text); at++ {
		code = code<<5 | uint(sieveCodes[text[at]])
		if v[code%uint(len(v))] && (!lowers.at(text, at+1) || !letters[text[at]]) {
			break
		}
	}
	return at
}
