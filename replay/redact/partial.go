package redact

import "strings"

// How much of a secret's start is hidden where the rest is missing. The surer
// it is that the text was cut, the less is needed.
const (
	beforeEllipsis = 4
	beforeEnd      = 8
	anywhere       = 24
)

// cutStarts start a line break or an ellipsis.
var cutStarts = classOf("\r\n.\xe2")

// matchStart appends the start of a secret, if the text was cut or wrapped there.
func (s *spelling) matchStart(spans []span, text string, start int, work *allowance) []span {
	length := commonCharacters(text[start:], s.text)
	if length >= anywhere {
		work.spend(length)
	}
	if length < beforeEllipsis || length == len(s.text) {
		return spans
	}
	first, after := span{start: start, end: start + length, subject: s.subject}, text[start+length:]
	if rest := s.wrapped(text, first.end, s.text[length:]); len(rest) > 0 {
		work.spend(rest[len(rest)-1].end - first.end)
		return append(append(spans, first), rest...)
	}
	cut := strings.HasPrefix(after, "…") || length >= beforeEnd && (after == "" || strings.HasPrefix(after, "..."))
	if cut && !alnums.at(text, start-1) || length >= anywhere && gradeOf(s.text[:length]) >= hexadecimal {
		return append(spans, first)
	}
	return spans
}

// wrapped follows the rest of a secret over line breaks, and the diff marks or
// line numbers after them.
func (s *spelling) wrapped(text string, at int, rest string) (spans []span) {
	const margin = 24
	for rest != "" && (byteAt(text, at) == '\n' || byteAt(text, at) == '\r') {
		skip := strings.Index(upTo(text[at:], margin), upTo(rest, beforeEnd))
		if skip < 0 || len(rest) < beforeEllipsis && len(s.text) < anywhere {
			break
		}
		length := commonCharacters(text[at+skip:], rest)
		spans = append(spans, span{start: at + skip, end: at + skip + length, subject: s.subject, continues: true})
		at, rest = at+skip+length, rest[length:]
	}
	return spans
}

// commonStart measures the start that two texts share, and commonCharacters does so in whole characters.
func commonStart(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonCharacters(a, b string) int {
	n := commonStart(a, b)
	for n > 0 && byteAt(b, n)&0xc0 == 0x80 {
		n--
	}
	return n
}
