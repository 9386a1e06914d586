package redact

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// plain is text as it would print: without terminal colours, and with JSON's
// escapes decoded, however many times over it was encoded.
type plain struct {
	text    string
	escapes []escape
	// near is the escape that was asked for last. The next is seldom far on.
	near int
}

// escape ties a stretch of the plain text to the original's.
type escape struct{ start, end, rawStart, rawEnd int32 }

func plainOf(raw string) plain {
	if strings.IndexByte(raw, '\\') < 0 && strings.IndexByte(raw, '\x1b') < 0 && strings.IndexByte(raw, '&') < 0 &&
		!strings.Contains(raw, "│") {
		return plain{text: raw}
	}
	return new(decoder).decodeAll(raw, escapeStarts, decode)
}

var escapeStarts, percentSign = marksOf("\\\x1b&\xe2"), marksOf("%")

// marks is the few bytes that start an escape.
type marks struct {
	list  string
	class *class
}

func marksOf(list string) marks { return marks{list, classOf(list)} }

// next finds the first from a position on, or returns the text's length.
func (m marks) next(text string, at int) int {
	if len(m.list) == 1 {
		if i := strings.IndexByte(text[at:], m.list[0]); i >= 0 {
			return at + i
		}
		return len(text)
	}
	for at < len(text) && !m.class[text[at]] {
		at++
	}
	return at
}

func (m marks) count(text string) (n int) {
	for i := range len(m.list) {
		n += strings.Count(text, m.list[i:i+1])
	}
	return n
}

// percentDecoded undoes one layer of URL encoding.
func (d *decoder) percentDecoded(raw string) plain {
	if strings.IndexByte(raw, '%') < 0 {
		return plain{text: raw}
	}
	return d.decodeAll(raw, percentSign, func(text string) (string, int) {
		if !hexDigits.at(text, 1) || !hexDigits.at(text, 2) || text[1] == '1' || text[1] == '0' && text[2]|' ' != 'a' {
			return "%", 1
		}
		b := int(hexValue(text[1])<<4 | hexValue(text[2]))
		return everyByte[b : b+1], 3
	})
}

func hexValue(digit byte) byte { return digit&15 + digit>>6*9 }

var everyByte = func() string {
	all := make([]byte, 256)
	for b := range all {
		all[b] = byte(b)
	}
	return string(all)
}()

// decoder spares many short texts an allocation each. A text stays as it is, and its escapes hold until the next.
type decoder struct {
	texts   strings.Builder
	escapes []escape
}

func (d *decoder) decodeAll(raw string, starts marks, decode func(string) (meaning string, length int)) plain {
	checkLength(len(raw))
	text, escapes, from, copied := &d.texts, d.escapes[:0], 0, 0
	for i := 0; i < len(raw); i++ {
		if i = starts.next(raw, i); i == len(raw) {
			break
		}
		meaning, length := decode(raw[i:])
		if meaning == raw[i:i+length] {
			continue
		}
		if copied == 0 {
			if room := text.Cap(); room-text.Len() < len(raw) {
				text.Reset()
				text.Grow(max(len(raw), min(2*room, 16<<10)))
			}
			from, escapes = text.Len(), slices.Grow(escapes, starts.count(raw[i:]))
		}
		text.WriteString(raw[copied:i])
		start := text.Len() - from
		escapes = append(escapes, escape{int32(start), int32(start + len(meaning)), int32(i), int32(i + length)})
		text.WriteString(meaning)
		copied = i + length
		i = copied - 1
	}
	if copied == 0 {
		return plain{text: raw}
	}
	text.WriteString(raw[copied:])
	d.escapes = escapes
	return plain{text: text.String()[from:], escapes: escapes}
}

// otherSpellings are of the marks that tie a value to its label: in HTML, and in a table that is drawn in lines.
var otherSpellings = [...][2]string{{"│", "|"}, {"&quot;", `"`}, {"&#34;", `"`}, {"&#39;", "'"}, {"&#x27;", "'"}, {"&apos;", "'"}}

// decode reads the escape that text starts with.
func decode(text string) (meaning string, length int) {
	if text[0] == '\x1b' {
		return "", 1 + controlSequence(text[1:])
	}
	if text[0] != '\\' {
		for _, pair := range otherSpellings {
			if strings.HasPrefix(text, pair[0]) {
				return pair[1], len(pair[0])
			}
		}
		return text[:1], 1
	}
	rest := strings.TrimLeft(text, `\`)
	slashes := len(text) - len(rest)
	if rest == "" {
		return `\`, slashes
	}
	if i := strings.IndexByte(`nrt"/'`, rest[0]); i >= 0 {
		return "\n\r\t\"/'"[i : i+1], slashes + 1
	}
	r, found := codePoint(rest)
	switch {
	case !found:
		return `\`, slashes
	case r == '\x1b':
		return "", slashes + 5 + controlSequence(rest[5:])
	case utf16.IsSurrogate(r):
		after := strings.TrimLeft(rest[5:], `\`)
		if low, found := codePoint(after); found && utf16.DecodeRune(r, low) != utf8.RuneError {
			return string(utf16.DecodeRune(r, low)), len(text) - len(after) + 5
		}
	}
	return string(r), slashes + 5
}

func codePoint(text string) (rune, bool) {
	if len(text) < 5 || text[0] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(text[1:5], 16, 16)
	return rune(n), err == nil
}

var parameterBytes = classOf(decimals + ";:?")

// controlSequence measures what follows an escape character, as in "[1;31m".
func controlSequence(text string) int {
	if strings.HasPrefix(text, "(B") {
		return 2
	}
	parameters, found := strings.CutPrefix(text, "[")
	rest := parameters[parameterBytes.end(parameters, 0):]
	if !found || rest == "" || !letters[rest[0]] {
		return 0
	}
	return len(text) - len(rest) + 1
}

// rawRange gives the stretch of the original that a stretch of the plain text came from.
func (p *plain) rawRange(start, end int) (int, int) {
	start, _ = p.rawByte(start)
	_, end = p.rawByte(end - 1)
	return start, end
}

// moveBack moves a hit from the plain text to the original.
func (p *plain) moveBack(h *hit) {
	start, end := p.rawRange(int(h.start), int(h.end))
	h.start, h.end = int32(start), int32(end)
}

// mapBack moves spans[from:] from the plain text to the original.
func (p *plain) mapBack(spans []span, from int) []span {
	for i := from; i < len(spans) && len(p.escapes) > 0; i++ {
		spans[i].start, spans[i].end = p.rawRange(spans[i].start, spans[i].end)
	}
	return spans
}

// mapForth gives the original's spans in the plain text, but for those that split an escape or gain a line break.
// They must be in order.
func (p *plain) mapForth(spans []span) []span {
	moved, passed := make([]span, 0, len(spans)), 0
	for _, s := range spans {
		start, first, startsWell := p.plainByte(s.start, passed)
		end, last, endsWell := p.plainByte(s.end, first)
		if passed = first; !startsWell || !endsWell || start == end || first < last && lineBreaks.index(p.text[start:end]) >= 0 {
			continue
		}
		s.start, s.end, s.spelt = start, end, s.spelt && first == last
		moved = append(moved, s)
	}
	return moved
}

var lineBreaks = classOf("\r\n")

// plainByte maps a position in the original, and counts the escapes before it, given that it is past so many.
func (p *plain) plainByte(raw, passed int) (at, before int, isOutside bool) {
	for passed < len(p.escapes) && int(p.escapes[passed].rawEnd) <= raw {
		passed++
	}
	if at = raw; passed > 0 {
		at -= int(p.escapes[passed-1].rawEnd - p.escapes[passed-1].end)
	}
	return at, passed, passed == len(p.escapes) || int(p.escapes[passed].rawStart) >= raw
}

// escapesUpTo counts the escapes that start at or before a byte of the plain text.
func (p *plain) escapesUpTo(at int32) int {
	if p.near == 0 || p.escapes[p.near-1].start <= at {
		for limit := p.near + 8; p.near < limit; p.near++ {
			if p.near == len(p.escapes) || p.escapes[p.near].start > at {
				return p.near
			}
		}
	}
	p.near = sort.Search(len(p.escapes), func(i int) bool { return p.escapes[i].start > at })
	return p.near
}

func (p *plain) rawByte(at int) (start, end int) {
	i := p.escapesUpTo(int32(at))
	if i > 0 {
		e := p.escapes[i-1]
		if at < int(e.end) {
			return int(e.rawStart), int(e.rawEnd)
		}
		at += int(e.rawEnd - e.end)
	}
	return at, at + 1
}
