package words

import (
	"strings"
	"unicode/utf8"
)

const (
	// longestRun is how far CutAfter looks for a clean cut.
	longestRun = 128 << 10
	runOverlap = 1 << 10
)

// CutAfter ends a piece of text at the first place after some bytes where a line break would change no word or sign.
// If there is none, the next piece starts before this one ends, so that each word and sign is whole in one of them.
func CutAfter(text string, least int) (end, next int) {
	for end = least; end < len(text); end++ {
		if c := text[end]; c == '\n' || c == ' ' || lowered[text[end-1]] != 0 && strings.IndexByte(`,"/.`, c) >= 0 {
			return end, end
		}
		if end-least >= longestRun {
			return characterStart(text, end), characterStart(text, end-runOverlap)
		}
	}
	return len(text), len(text)
}

func characterStart(text string, at int) int {
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(text[at]) {
			at--
		}
	}
	return at
}
