package redact

import (
	"net/url"
	"strings"
)

var urlBytes = printableBut("\"'`<>")

// findURLEncoded scans the runs of text that are URL-encoded, once they are decoded.
func (s *scanner) findURLEncoded(n textKind) {
	var d decoder
	var inner scanner
	found := s.hits
	for end := 0; !s.stopsAt(end); {
		i := strings.IndexByte(s.text[end:], '%')
		if i < 0 {
			return
		}
		sign := end + i
		for len(found) > 0 && int(found[0].end) <= sign {
			found = found[1:]
		}
		if len(found) > 0 && int(found[0].start) <= sign {
			end = int(found[0].end)
			continue
		}
		start := end + urlBytes.start(s.text[end:], i)
		if end = urlBytes.end(s.text, sign); end-start >= shortestRandom {
			s.scanDecoded(&inner, d.percentDecoded(s.text[start:end]), start, n)
		}
	}
}

// decoded gives an encoded secret as it reads decoded, so that it is known in that form too.
func (d *decoder) decoded(found secret) (secret, bool) {
	text, err := url.PathUnescape(found.text)
	if err != nil {
		text = d.percentDecoded(found.text).text // slower, but it passes over a stray percent sign
	}
	return secret{kind: found.kind, text: text, reach: max(found.reach, reachOf(tallyOf(text)))}, text != found.text
}

// scanDecoded takes a run that starts at a position, and a scanner whose lists it can use again.
func (s *scanner) scanDecoded(inner *scanner, decoded plain, start int, n textKind) {
	if len(decoded.escapes) == 0 {
		return
	}
	*inner = scanner{
		cancelCheck: cancelCheck{cancelled: s.cancelled}, copies: s.copies, text: decoded.text,
		unchanged: decoded.unchanged(), hits: inner.hits[:0], cells: inner.cells,
	}
	inner.findAll(min(n, record))
	for _, h := range inner.hits {
		decoded.moveBack(&h)
		h.start, h.end = int32(start)+h.start, int32(start)+h.end
		s.keep(h)
	}
}

// unchanged lists the stretches that are so far from any escape, and from both ends,
// that a label or a token in them reads just as it did before the text was decoded.
func (p *plain) unchanged() (list []span) {
	const margin = 2 * nearBytes
	from := margin
	add := func(to int) {
		if to > from {
			// A token is read from its start, however long it is.
			list = append(list, span{start: from, end: from + chunkBytes.start(p.text[from:], to-from)})
		}
	}
	for _, e := range p.escapes {
		if p.text[e.start] == '\n' {
			add(int(e.start) - longestRow) // it may end a table's headings
		} else {
			add(int(e.start) - margin)
		}
		from = int(e.end) + margin
	}
	add(len(p.text) - margin)
	return list
}

// pastUnchanged moves a position out of the stretches that need no second look, and drops those that it has passed.
func pastUnchanged(unchanged *[]span, at int) int {
	for ; len(*unchanged) > 0 && (*unchanged)[0].start <= at; *unchanged = (*unchanged)[1:] {
		at = max(at, (*unchanged)[0].end)
	}
	return at
}

// hasEncodingOutside says whether text has a percent sign that no secret covers.
func hasEncodingOutside(text string, spans []span) bool {
	at := 0
	for _, s := range spans {
		if s.subject == denseSubject {
			continue
		}
		if strings.Contains(text[at:max(at, s.start)], "%") {
			return true
		}
		at = max(at, s.end)
	}
	return strings.Contains(text[at:], "%")
}
