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
	subject int
	// link is the position of the one before it with the same first bytes or, in a sorted group,
	// that of the longest that it starts with. It is -1 if there is none.
	link int
}

// knownSecrets finds secrets wherever they stand: whole, cut short or wrapped. Sorted lists serve better
// than an automaton, since they give the longest common start and take no more room than the secrets.
type knownSecrets struct {
	spellings []spelling
	// groups is by a spelling's first four bytes, and filter has a bit for the hash of those.
	groups map[uint32]*group
	filter []uint64
	shift  int
	// follows says which two bytes stand side by side in any secret.
	follows *[256]class
}

// group is the spellings that start alike. Few groups are ever searched, so each is sorted on first use.
type group struct {
	once   sync.Once
	last   int32
	sorted *[]spelling
}

func newKnownSecrets(spellings []spelling) *knownSecrets {
	size := max(16, min(26, 5+bits.Len(uint(len(spellings)))))
	k := &knownSecrets{spellings: spellings, groups: make(map[uint32]*group, len(spellings))}
	k.filter, k.shift = make([]uint64, 1<<size/64), 32-size
	if len(spellings) > 0 {
		k.follows = new([256]class)
	}
	spare := make([]group, len(spellings))
	for i := range spellings {
		start := startOf(spellings[i].text)
		g := k.groups[start]
		if g == nil {
			g, spare[i].last = &spare[i], -1
			k.groups[start] = g
			k.filter[k.bit(start)/64] |= 1 << (k.bit(start) % 64)
		}
		spellings[i].link, g.last = int(g.last), int32(i)
		for text, at := spellings[i].text, 1; at < len(text); at++ {
			k.follows[text[at-1]][text[at]] = true
		}
	}
	return k
}

func (k *knownSecrets) sorted(g *group) []spelling {
	g.once.Do(func() {
		var list []spelling
		for i := int(g.last); i >= 0; i = k.spellings[i].link {
			list = append(roomFor(list), k.spellings[i])
		}
		slices.SortFunc(list, func(a, b spelling) int { return strings.Compare(a.text, b.text) })
		for i := range list {
			shorter := i - 1
			for shorter >= 0 && !strings.HasPrefix(list[i].text, list[shorter].text) {
				shorter = list[shorter].link
			}
			list[i].link = shorter
		}
		g.sorted = &list
	})
	return *g.sorted
}

func startOf(text string) uint32 {
	return uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])
}

func (k *knownSecrets) bit(start uint32) uint32 { return start * 0x9e3779b1 >> k.shift }

// match appends the places of secrets. It passes over the settled spans, which are hidden already.
func (k *knownSecrets) match(p pace, spans []span, text string, settled []span) []span {
	for at := 0; len(k.groups) > 0 && at+beforeEllipsis <= len(text) && !p.stopsAt(at); at++ {
		if len(settled) > 0 && settled[0].start <= at {
			end := settled[0].end
			if settled = settled[1:]; !k.mayGoOn(text, end, settled) {
				at = max(at, end) - 1
				continue
			}
		}
		start := startOf(text[at:])
		if bit := k.bit(start); k.filter[bit/64]&(1<<(bit%64)) == 0 || k.groups[start] == nil {
			continue
		}
		before := len(spans)
		if spans = matchAmong(k.sorted(k.groups[start]), spans, text, at); len(spans) > before {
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
	for i := after - 1; i >= 0; i = sorted[i].link {
		// A short one could be part of a word or a hash by chance.
		if s := &sorted[i]; strings.HasPrefix(rest, s.text) && (len(s.text) >= 10 || standsAlone(text, start, start+len(s.text))) {
			return append(spans, span{start: start, end: start + len(s.text), subject: s.subject})
		}
	}
	return spans
}

// standsAlone lets a flag's letter come first, as in -pSECRET.
func standsAlone(text string, start, end int) bool {
	return (!alnums[text[start]] || !alnums.at(text, start-1) || byteAt(text, start-2) == '-') && !alnums.at(text, end)
}
