package redact

import (
	"context"
	"slices"
)

// scanner finds the secrets in one text. Each check reads a bounded stretch, or
// one that no later check of its sort reads again, so a scan is linear.
type scanner struct {
	cancelCheck
	text string
	hits []hit
	// copies is shared with the scanners of what this text holds encoded.
	copies *copies
	// sorted counts the hits that are in order, and passed those of them that the search for tokens has left behind.
	sorted, passed int
	// nested says that the text was decoded from base64, which is not done twice.
	nested bool
	// hasBlocks says that it has the dashes that start a key or a certificate.
	hasBlocks bool
	// These say how far each sort of check has read.
	nearEnd                                                            struct{ password, token, weak int }
	backEnd, saidEnd, commandEnd, nameEnd, valueEnd, tableEnd, dataEnd int
	knownCommandEnd, knownCallEnd, listEnd, keyEnd                     int
	// mentioned has the starts of the last comment, and the last other line, that were read after a secrets file's name.
	mentioned struct{ comment, other int }
	// lastKey is the last key that had a vendor's prefix.
	lastKey string
	// last is the value that was weighed last, and cells the row of a table that was split last.
	last  tally
	cells []value
}

// cancelCheck lets a loop over a long text notice that it has been cancelled.
type cancelCheck struct {
	cancelled func() error
	next      int
}

func cancelCheckOf(ctx context.Context) cancelCheck { return cancelCheck{cancelled: ctx.Err} }

func (p *cancelCheck) stopsAt(at int) bool {
	if at < p.next {
		return false
	}
	if p.cancelled() != nil {
		return true
	}
	p.next = at + 64<<10
	return false
}

// scan lists the secrets in a text, by their places in its original.
func scan(ctx context.Context, src source) hitList {
	checkLength(len(src.text))
	printed := plainOf(src.text)
	s := scanner{cancelCheck: cancelCheckOf(ctx), text: printed.text, copies: new(copies)}
	s.findAll(src.textKind)
	s.findURLEncoded(src.textKind)
	s.sortHits()
	s.dropGuesses()
	if len(s.hits) == 0 {
		return hitList{}
	}
	for i := 0; i < len(s.hits) && len(printed.escapes) > 0; i++ {
		printed.moveBack(&s.hits[i])
	}
	return hitList{s.hits, string(*s.copies)}
}

func (s *scanner) findAll(n textKind) {
	if n != label {
		s.findPrivateKeys()
		s.sortHits()
		s.findURLPasswords()
		s.sortHits()
		s.findLabelled()
		s.sortHits()
		s.findInSecretsFiles(n)
		s.sortHits()
	}
	s.findTokens(n == label || n == record)
	s.sortHits()
}

// sortHits puts in order those that the last check added.
func (s *scanner) sortHits() {
	if s.sorted < len(s.hits) {
		mergeTail(s.hits, s.sorted, func(a, b hit) int { return int(a.start - b.start) })
	}
	s.sorted, s.next = len(s.hits), 0
}

// isFound says whether an earlier check has taken a stretch. It must be asked in the order of the text.
func (s *scanner) isFound(start, end int) bool {
	for s.passed < s.sorted && int(s.hits[s.passed].end) < end {
		s.passed++
	}
	return s.passed < s.sorted && int(s.hits[s.passed].start) <= start && s.hits[s.passed].kind != likelyKind
}

// dropGuesses drops the hits that were made on looks alone, where a surer one covers them.
func (s *scanner) dropGuesses() {
	covered := int32(0)
	s.hits = slices.DeleteFunc(s.hits, func(h hit) bool {
		if h.kind == likelyKind && h.start < covered || h.kind == randomKind && h.end <= covered {
			return h.end > h.start
		}
		covered = max(covered, h.end)
		return false
	})
}

func (s *scanner) add(k kind, start, end int) {
	if n := len(s.hits); n > 0 && int(s.hits[n-1].start) == start && int(s.hits[n-1].end) == end && s.hits[n-1].kind != fileKind {
		// Several labels may lead to one value.
		if last := &s.hits[n-1]; k.tellsMoreThan(last.kind) {
			last.kind = k
		}
	} else if text := s.text[start:end]; text != "" {
		s.keep(s.hitAt(start, end, k, reachOf(s.tallyOf(text))))
	}
}

func (s *scanner) hitAt(start, end int, k kind, r reach) hit {
	return hit{start: int32(start), end: int32(end), text: s.copies.add(s.text[start:end]), kind: k, reach: r}
}

// keep makes room for as many hits as the text so far suggests, since copying a long list takes longer than finding them.
func (s *scanner) keep(h hit) {
	if n := len(s.hits); n == cap(s.hits) && n >= 256 {
		expected := float64(n-s.sorted) * float64(len(s.text)-int(h.start)) / float64(h.start+1)
		s.hits = slices.Grow(s.hits, min(int(expected*1.1), 32*n)+n/4)
	}
	// A label may lead back to a value before the last few. Put in its place now, it spares a sort.
	at := len(s.hits)
	for s.hits = append(s.hits, h); at > max(s.sorted, len(s.hits)-16) && s.hits[at-1].start > h.start; at-- {
		s.hits[at], s.hits[at-1] = s.hits[at-1], h
	}
}
