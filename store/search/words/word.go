package words

import (
	"unicode"
	"unicode/utf8"
)

// Inner starts a word of the index that is the end of an identifier, from one of its parts on.
// ReviewTokenStore gives _tokenstore and _store, so that any run of its parts is found as a word's start.
const Inner = "_"

const (
	// maxWord cuts hashes and encoded data short. A longer word is found by its start.
	maxWord           = 24
	longestIdentifier = 100
)

// lowered has the lower case of each ASCII letter and digit, and 0 for any other byte.
var lowered = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			table[c] = byte(unicode.ToLower(c))
		}
	}
	return table
}()

func wordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return lowered[r] != 0
	}
	return (r < 0x2190 || r >= 0x2c00) && !unspaced(r) && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}

// wordEnd finds the end of the word that goes on at some byte.
func wordEnd(text []byte, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRune(text[at:])
		if !wordRune(r) {
			break
		}
		at += size
	}
	return at
}

// shortened is a word as the index holds it.
func shortened(word []byte) []byte {
	cut := min(len(word), maxWord)
	for cut < len(word) && !utf8.RuneStart(word[cut]) {
		cut++
	}
	return word[:cut]
}

// startsPart says whether a part of an identifier starts inside a word: Store in TokenStore, HTTPStore or s3Store.
func startsPart(text []byte, at int) bool {
	if at == 0 || !isCapital(text[at]) {
		return false
	}
	before := text[at-1]
	return isSmall(before) || isDigit(before) || isCapital(before) && at+1 < len(text) && isSmall(text[at+1])
}

// partStarts lists where an identifier's later parts start. Encoded data changes case at random, and has none.
func partStarts(starts []int, word []byte) []int {
	const shortestAverage = 3
	if len(word) > longestIdentifier {
		return starts
	}
	for at := 1; at < len(word); at++ {
		if startsPart(word, at) {
			starts = append(starts, at)
		}
	}
	if len(starts) > 2 && len(word) < shortestAverage*(len(starts)+1) {
		return starts[:0]
	}
	return starts
}
