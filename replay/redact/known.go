package redact

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"
)

// spelling is a secret, or one line of it.
type spelling struct {
	text    string
	subject int
	// head is the first bytes of text, which settle most comparisons.
	head [2]uint64
	// shorter is the position of the longest spelling that this one starts with, or -1.
	shorter int
}

// knownSecrets finds secrets wherever they stand: whole, cut short or wrapped. A sorted list serves
// better than an automaton, since it gives the longest common start and takes no more room than the secrets.
type knownSecrets struct {
	sorted   []spelling
	sortOnce sync.Once
	// starts holds each spelling's first four bytes, and filter has a bit for the hash of each.
	starts map[uint32]bool
	filter []uint64
	shift  int
	// punctuated says that a secret has a space, a quote or the like in it.
	punctuated bool
}

func headOf(text string) [2]uint64 {
	var padded [16]byte
	copy(padded[:], text)
	return [2]uint64{binary.BigEndian.Uint64(padded[:]), binary.BigEndian.Uint64(padded[8:])}
}

func (s *spelling) compare(head [2]uint64, text string) int {
	switch {
	case s.head[0] != head[0]:
		return cmp.Compare(s.head[0], head[0])
	case s.head[1] != head[1]:
		return cmp.Compare(s.head[1], head[1])
	}
	return strings.Compare(s.text, text)
}

func newKnownSecrets(spellings []spelling) *knownSecrets {
	size := max(16, min(26, 5+bits.Len(uint(len(spellings)))))
	k := &knownSecrets{sorted: spellings, starts: make(map[uint32]bool, len(spellings)), filter: make([]uint64, 1<<size/64), shift: 32 - size}
	for i := range spellings {
		start := startOf(spellings[i].text)
		k.starts[start] = true
		k.filter[k.bit(start)/64] |= 1 << (k.bit(start) % 64)
		k.punctuated = k.punctuated || !chunkBytes.all(spellings[i].text)
	}
	return k
}

func (k *knownSecrets) sort() {
	for i := range k.sorted {
		k.sorted[i].head = headOf(k.sorted[i].text)
	}
	slices.SortFunc(k.sorted, func(a, b spelling) int { return a.compare(b.head, b.text) })
	for i := range k.sorted {
		shorter := i - 1
		for shorter >= 0 && !strings.HasPrefix(k.sorted[i].text, k.sorted[shorter].text) {
			shorter = k.sorted[shorter].shorter
		}
		k.sorted[i].shorter = shorter
	}
}

func startOf(text string) uint32 {
	return uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])
}

func (k *knownSecrets) bit(start uint32) uint32 { return start * 0x9e3779b1 >> k.shift }

// match appends the places of secrets. It passes over the settled spans, which are hidden already.
func (k *knownSecrets) match(p pace, spans []span, text string, settled []span) []span {
	for at := 0; len(k.starts) > 0 && at+beforeEllipsis <= len(text) && !p.stopsAt(at); at++ {
		if len(settled) > 0 && settled[0].start <= at {
			end := settled[0].end
			if settled = settled[1:]; !k.mayGoOn(text, end, settled) {
				at = max(at, end) - 1
				continue
			}
		}
		start := startOf(text[at:])
		if bit := k.bit(start); k.filter[bit/64]&(1<<(bit%64)) == 0 || !k.starts[start] {
			continue
		}
		k.sortOnce.Do(k.sort)
		before := len(spans)
		if spans = k.matchAt(spans, text, at); len(spans) > before {
			at = spans[before].end - 1
		}
	}
	return spans
}

// mayGoOn says whether a secret could run past the end of a settled span, and into something that is not hidden.
func (k *knownSecrets) mayGoOn(text string, end int, later []span) bool {
	if b := byteAt(text, end); b == '\n' || b == '\r' {
		return len(later) == 0 || later[0].start > end+2
	}
	return k.punctuated || chunkBytes.at(text, end)
}

func (k *knownSecrets) matchAt(spans []span, text string, start int) []span {
	rest := text[start:]
	head := headOf(rest)
	after := sort.Search(len(k.sorted), func(i int) bool { return k.sorted[i].compare(head, rest) > 0 })
	// The neighbours share the longest start with the text.
	for i := max(0, after-1); i < min(after+1, len(k.sorted)); i++ {
		if more := k.sorted[i].matchStart(spans, text, start); len(more) > len(spans) {
			return more
		}
	}
	for i := after - 1; i >= 0; i = k.sorted[i].shorter {
		// A short one could be part of a word or a hash by chance.
		if s := &k.sorted[i]; strings.HasPrefix(rest, s.text) && (len(s.text) >= 10 || standsAlone(text, start, start+len(s.text))) {
			return append(spans, span{start: start, end: start + len(s.text), subject: s.subject})
		}
	}
	return spans
}

// standsAlone lets a flag's letter come first, as in -pSECRET.
func standsAlone(text string, start, end int) bool {
	return (!alnums[text[start]] || !alnums.at(text, start-1) || byteAt(text, start-2) == '-') && !alnums.at(text, end)
}
