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
	found, known := s.hits, s.hits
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
			for len(known) > 0 && int(known[0].start) < start {
				known = known[1:]
			}
			s.scanDecoded(&inner, d.percentDecoded(s.text[start:end]), start, n, known)
		}
	}
}

// decoded gives an encoded secret as it reads decoded, so that it is known in that form too.
func (d *decoder) decoded(found secret) (secret, bool) {
	text, err := url.PathUnescape(found.text)
	if err != nil {
		text = d.percentDecoded(found.text).text // slower, but it passes over a stray percent sign
	}
	return secret{kind: found.kind, text: text, hash: hashOf(text), reach: max(found.reach, reachOf(tallyOf(text)))}, text != found.text
}

// scanDecoded takes a run that starts at a position, a scanner whose lists it can use again,
// and the hits that are known from there on, which it does not add a second time.
func (s *scanner) scanDecoded(inner *scanner, decoded plain, start int, n textKind, known []hit) {
	if len(decoded.escapes) == 0 {
		return
	}
	*inner = scanner{
		cancelCheck: cancelCheck{cancelled: s.cancelled}, copies: s.copies, text: decoded.text,
		hits: inner.hits[:0], cells: inner.cells,
	}
	inner.findAll(min(n, record))
	for _, h := range inner.hits {
		decoded.moveBack(&h)
		h.start, h.end = int32(start)+h.start, int32(start)+h.end
		for len(known) > 0 && known[0].start < h.start {
			known = known[1:]
		}
		if !isAmong(h, known) {
			s.keep(h)
		}
	}
}

// isAmong says whether one of the first hits of a list is the same as another, in its place and all that it says.
func isAmong(h hit, list []hit) bool {
	for _, other := range list[:min(len(list), 4)] {
		if other.start == h.start && other.end == h.end && h.end > h.start && other.kind == h.kind && other.reach == h.reach {
			return other.text.length() == h.text.length() && h.whole.length() == 0
		}
	}
	return false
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
