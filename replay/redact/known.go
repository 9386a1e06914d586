package redact

import (
	"math/bits"
	"slices"
	"sort"
	"strings"
	"sync"
)

// spelling is a secret, or one line of it.
type spelling struct {
	text    string
	subject int32
	// shorter is the position, in its sorted group, of the longest that it starts with. It is -1 if there is none.
	shorter int32
}

// knownSecrets finds secrets wherever they stand: whole, cut short or wrapped. Sorted lists serve better
// than an automaton, since they give the longest common start and take no more room than the secrets.
type knownSecrets struct {
	// spellings are in groups, by the hash of their first four bytes. filter has a bit for a longer hash of those.
	spellings []spelling
	groups    []group
	filter    []filterWord
	shift     int
	// follows says which two bytes stand side by side in any secret.
	follows *[256]class
	// hasSpelt says that these are the secrets which a spelt span is one of.
	hasSpelt bool
}

// filterWord has the bits that any spelling sets, and those that several do.
type filterWord struct{ any, several uint64 }

// group is a run of spellings. Few groups are ever searched, so each is sorted on first use.
type group struct {
	start, size int32
	once        sync.Once
}

// bitsInGroup is how many of the filter's bits stand for one group.
const bitsInGroup = 32

func newKnownSecrets(spellings []spelling) *knownSecrets {
	if len(spellings) == 0 {
		return &knownSecrets{}
	}
	size := max(16, min(26, 4+bits.Len(uint(len(spellings)))))
	k := &knownSecrets{
		spellings: make([]spelling, len(spellings)), groups: make([]group, 1<<size/bitsInGroup),
		filter: make([]filterWord, 1<<size/64), shift: 32 - size, follows: new([256]class),
	}
	for _, s := range spellings {
		bit := k.bit(s.text)
		word, mask := &k.filter[bit/64], uint64(1)<<(bit%64)
		word.any, word.several = word.any|mask, word.several|word.any&mask
		k.groups[bit/bitsInGroup].size++
		for at := 1; at < len(s.text); at++ {
			k.follows[s.text[at-1]][s.text[at]] = true
		}
	}
	// Each group is filled from its end.
	end := int32(0)
	for i := range k.groups {
		end += k.groups[i].size
		k.groups[i].start = end
	}
	for _, s := range spellings {
		g := &k.groups[k.bit(s.text)/bitsInGroup]
		g.start--
		k.spellings[g.start] = s
	}
	return k
}

func (k *knownSecrets) sorted(g *group) []spelling {
	list := k.spellings[g.start : g.start+g.size]
	g.once.Do(func() {
		slices.SortFunc(list, func(a, b spelling) int { return strings.Compare(a.text, b.text) })
		for i := range list {
			shorter := int32(i - 1)
			for shorter >= 0 && !strings.HasPrefix(list[i].text, list[shorter].text) {
				shorter = list[shorter].shorter
			}
			list[i].shorter = shorter
		}
	})
	return list
}

// bit hashes the first four bytes of a text.
func (k *knownSecrets) bit(text string) uint32 {
	return (uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])) * 0x9e3779b1 >> k.shift
}

// match appends the places of secrets. It passes over the settled spans, which are hidden already.
func (k *knownSecrets) match(p pace, spans []span, text string, settled []span) []span {
	var current span
	var found []span
	for at := 0; len(k.groups) > 0 && at+beforeEllipsis <= len(text) && !p.stopsAt(at); at++ {
		if len(settled) > 0 && settled[0].start <= at {
			if current, settled = settled[0], settled[1:]; !k.mayGoOn(text, current.end, settled) || k.isOnlyMatch(text, current) {
				at = max(at, current.end) - 1
				continue
			}
		}
		bit := k.bit(text[at:])
		if k.filter[bit/64].any&(1<<(bit%64)) == 0 {
			continue
		}
		if found = matchAmong(k.sorted(&k.groups[bit/bitsInGroup]), found[:0], text, at); len(found) == 0 {
			continue
		}
		if at = found[0].end - 1; len(found) > 1 || !found[0].is(current) {
			spans = append(spans, found...)
		}
	}
	return spans
}

func (s span) is(other span) bool {
	return s.start == other.start && s.end == other.end && s.subject == other.subject
}

// isOnlyMatch says that a search at a settled span would find just that span again, since no other secret starts like it.
func (k *knownSecrets) isOnlyMatch(text string, s span) bool {
	if !k.hasSpelt || !s.spelt || s.end-s.start < beforeEllipsis {
		return false
	}
	bit := k.bit(text[s.start:])
	return k.filter[bit/64].several&(1<<(bit%64)) == 0 && standsOut(text, s.start, s.end)
}

// mayGoOn says whether a secret could run past the end of a settled span, and into something that is not hidden.
func (k *knownSecrets) mayGoOn(text string, end int, later []span) bool {
	if b := byteAt(text, end); b == '\n' || b == '\r' {
		return len(later) == 0 || later[0].start > end+2
	}
	return k.follows[byteAt(text, end-1)].at(text, end)
}

func matchAmong(sorted []spelling, spans []span, text string, start int) []span {
	rest := text[start:]
	after := sort.Search(len(sorted), func(i int) bool { return sorted[i].text > rest })
	// The neighbours share the longest start with the text.
	for i := max(0, after-1); i < min(after+1, len(sorted)); i++ {
		if more := sorted[i].matchStart(spans, text, start); len(more) > len(spans) {
			return more
		}
	}
	for i := after - 1; i >= 0; i = int(sorted[i].shorter) {
		if s := &sorted[i]; strings.HasPrefix(rest, s.text) && standsOut(text, start, start+len(s.text)) {
			return append(spans, span{start: start, end: start + len(s.text), subject: int(s.subject)})
		}
	}
	return spans
}

// standsOut is false of a short secret that may be part of a word or a hash by chance. A flag's letter may come first, as in -pSECRET.
func standsOut(text string, start, end int) bool {
	return end-start >= 10 || (!alnums[text[start]] || !alnums.at(text, start-1) || byteAt(text, start-2) == '-') && !alnums.at(text, end)
}
