package redact

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// foldAt returns the character at a position without its case and accents, or "" if it is no letter or digit.
func foldAt(text string, at int) (folded string, size int) {
	switch b := byteAt(text, at); {
	case uppers[b]:
		return lowerLetters[b-'A' : b-'A'+1], 1
	case alnums[b], b == '.' && digits.at(text, at-1) && digits.at(text, at+1):
		return text[at : at+1], 1
	case b < utf8.RuneSelf:
		return "", 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	switch {
	case r < commonRunes:
		return commonFolds()[r], size
	case r >= 0xfb00 && r <= 0xff5a || r >= 0x1d400 && r <= 0x1d7ff:
		return fold(r), size // ligatures, and wide or mathematical letters
	case r >= 0x4e00 && r <= 0x9fff || unicode.IsLetter(r):
		return text[at : at+size], size
	}
	return "", size
}

// commonRunes covers the alphabets that have case.
const commonRunes = 0x2200

var commonFolds = sync.OnceValue(func() *[commonRunes]string {
	var folds [commonRunes]string
	for r := range rune(commonRunes) {
		folds[r] = fold(r)
	}
	return &folds
})

// plainLetters spells the letters that Unicode does not take apart.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ", "ʼ", "")

func fold(r rune) string {
	if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return ""
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(string(r))))
}

func skipAccents(text string, at int) int {
	for byteAt(text, at) >= 0xcc {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r >= 0x4e00 || !unicode.IsMark(r) {
			break
		}
		at += size
	}
	return at
}

// skipMarkup passes over markup that has letters or digits of its own: a tag, an entity, a link's address or a line number.
func skipMarkup(text string, at int) int {
	closer := byte(0)
	switch byteAt(text, at) {
	case '<':
		closer = '>'
	case '&':
		closer = ';'
	case '(':
		if byteAt(text, at-1) == ']' {
			closer = ')'
		}
	case '\n':
		return max(at, lineContent(upTo(text, at+longestGap), at+1)-1)
	}
	if closer == 0 {
		return at
	}
	end := strings.IndexByte(upTo(text[at:], longestGap), closer)
	if end < 0 || closer == ';' && end > len("&hellip") {
		return at
	}
	return at + end
}
