package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// How much of a secret's start is hidden where the rest is missing. The surer
// it is that the text was cut, the less is needed.
const (
	beforeEllipsis = 4
	beforeEnd      = 8
	anywhere       = 24
)

// target is one spelling of something to hide.
type target struct {
	text string
	// label is how many bytes at the start of text only lead up to it, and stay.
	label int
	// finding is the position of the Finding that counts it.
	finding int
	anyCase bool
	// partial says that its start alone is hidden too.
	partial bool
	// fits, if set, may refuse a place by what surrounds it.
	fits func(text string, start, end int) bool
}

// span is a stretch of text to hide.
type span struct {
	start, end, finding int
	// continues marks the rest of a secret that a line break split.
	continues bool
}

// match adds what is to be hidden if the target starts at start.
func (t *target) match(spans []span, text string, start int) []span {
	length := t.shared(text[start:], t.text)
	end := start + length
	if length == len(t.text) {
		if t.fits != nil && !t.fits(text, start, end) {
			return spans
		}
		return append(spans, span{start: start + t.label, end: end, finding: t.finding})
	}
	if !t.partial || length < beforeEllipsis {
		return spans
	}
	first := span{start: start, end: end, finding: t.finding}
	if rest := t.wrapped(text, end, t.text[length:]); len(rest) > 0 {
		return append(append(spans, first), rest...)
	}
	after := text[end:]
	if length >= anywhere || strings.HasPrefix(after, "…") || length >= beforeEnd && (after == "" || strings.HasPrefix(after, "...")) {
		return append(spans, first)
	}
	return spans
}

// wrapped follows the rest of a secret over line breaks, and the diff marks or
// line numbers after them.
func (t *target) wrapped(text string, at int, rest string) (spans []span) {
	const margin = 24
	for rest != "" && (byteAt(text, at) == '\n' || byteAt(text, at) == '\r') {
		skip := strings.Index(text[at:min(len(text), at+margin)], rest[:min(len(rest), beforeEnd)])
		if skip < 0 || len(rest) < beforeEllipsis && len(t.text) < anywhere {
			break
		}
		length := t.shared(text[at+skip:], rest)
		spans = append(spans, span{start: at + skip, end: at + skip + length, finding: t.finding, continues: true})
		at, rest = at+skip+length, rest[length:]
	}
	return spans
}

// shared measures the start that text has in common with want, in whole characters.
func (t *target) shared(text, want string) int {
	n := 0
	for n < len(text) && n < len(want) {
		got, size := utf8.DecodeRuneInString(text[n:])
		wanted, wantedSize := utf8.DecodeRuneInString(want[n:])
		if size != wantedSize || got != wanted && (!t.anyCase || unicode.ToLower(got) != unicode.ToLower(wanted)) {
			break
		}
		n += size
	}
	return n
}

// keys lists the ways in which the target can start. The search ignores the case of ASCII alone.
func (t *target) keys() []string {
	keys := []string{""}
	for at, r := range t.text {
		if at >= beforeEllipsis {
			break
		}
		_, size := utf8.DecodeRuneInString(t.text[at:])
		var longer []string
		for _, key := range keys {
			longer = append(longer, key+t.text[at:at+size])
			for other := unicode.SimpleFold(r); t.anyCase && size > 1 && other != r; other = unicode.SimpleFold(other) {
				longer = append(longer, key+string(other))
			}
		}
		keys = longer
	}
	return keys
}

func standsAlone(text string, start, end int) bool {
	return (!isAlnum(text[start]) || !isAlnum(byteAt(text, start-1))) && !isAlnum(byteAt(text, end))
}
