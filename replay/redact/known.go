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
	// shorter is the position of the longest spelling that it starts with, or -1. It is set when its group is sorted.
	shorter int32
}

// knownSecrets finds secrets wherever they stand: whole, cut short or wrapped. Sorted lists serve better
// than an automaton, since they give the longest common start and take no more room than the secrets.
type knownSecrets struct {
	spellings []spelling
	// order lists them in groups, by the hash of their first four bytes. filter has a bit for a longer hash of those.
	order  []int32
	groups []group
	filter []filterWord
	shift  int
	// heads has bits for a hash of the head of each, which rules out most places where only a few bytes are the same.
	heads []filterWord
	// follows says which two bytes stand side by side in any secret.
	follows *[256]class
	// early holds the first four bytes of each.
	early class
	// hasSpelt says that these are the secrets which a spelt span is one of.
	hasSpelt bool
}

// filterWord has the bits that any spelling sets, and those that several do.
type filterWord struct{ any, several uint64 }

func (w *filterWord) set(mask uint64) {
	if w.any&mask == mask {
		w.several |= mask
	}
	w.any |= mask
}

// group is a run of spellings. Few groups are ever searched, so each is sorted on first use.
type group struct {
	start, size int32
	// lengths has a bit for the length of each head.
	lengths uint32
	once    sync.Once
}

// bitsInGroup is how many of the filter's bits stand for one group.
const bitsInGroup = 64

func newKnownSecrets(spellings []spelling) *knownSecrets {
	if len(spellings) == 0 {
		return &knownSecrets{}
	}
	size := max(16, min(26, 5+bits.Len(uint(len(spellings)))))
	k := &knownSecrets{
		spellings: spellings, order: make([]int32, len(spellings)), groups: make([]group, 1<<size/bitsInGroup),
		filter: make([]filterWord, 1<<size/64), heads: make([]filterWord, 1<<size/64), shift: 32 - size, follows: new([256]class),
	}
	for _, s := range spellings {
		bit := k.bit(s.text)
		k.filter[bit/64].set(1 << (bit % 64))
		g, head := &k.groups[bit/bitsInGroup], upTo(s.text, anywhere)
		g.size, g.lengths = g.size+1, g.lengths|1<<len(head)
		word, mask := k.headBits(head)
		word.set(mask)
		for _, b := range []byte(s.text[:beforeEllipsis]) {
			k.early[b] = true
		}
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
	for i, s := range spellings {
		g := &k.groups[k.bit(s.text)/bitsInGroup]
		g.start--
		k.order[g.start] = int32(i)
	}
	return k
}

func (k *knownSecrets) sorted(g *group) []int32 {
	list := k.order[g.start : g.start+g.size]
	g.once.Do(func() {
		slices.SortFunc(list, func(a, b int32) int { return strings.Compare(k.spellings[a].text, k.spellings[b].text) })
		shorter := int32(-1)
		for _, n := range list {
			s := &k.spellings[n]
			for shorter >= 0 && !strings.HasPrefix(s.text, k.spellings[shorter].text) {
				shorter = k.spellings[shorter].shorter
			}
			s.shorter, shorter = shorter, n
		}
	})
	return list
}

// bit hashes the first four bytes of a text.
func (k *knownSecrets) bit(text string) uint32 {
	return (uint32(text[3])<<24 | uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])) * 0x9e3779b1 >> k.shift
}

func (k *knownSecrets) headBits(head string) (word *filterWord, mask uint64) {
	hash := hashOf(head)
	return &k.heads[hash>>32&uint64(len(k.heads)-1)], 1<<(hash%64) | 1<<(hash>>6%64) | 1<<(hash>>12%64) | 1<<(hash>>18%64)
}

// mayStart says whether a text could start with at least so many bytes of a secret, whole or cut short.
// A secret's head is as much of it as is hidden anywhere, so less than that counts only before a cut.
func (k *knownSecrets) mayStart(text string, least int) bool {
	lengths := k.groups[k.bit(text)/bitsInGroup].lengths >> least << least
	longest := bits.Len32(lengths) - 1
	if len(text) < longest {
		return true
	}
	for ; lengths != 0; lengths &= lengths - 1 {
		if word, mask := k.headBits(text[:bits.TrailingZeros32(lengths)]); word.any&mask == mask {
			return true
		}
	}
	for at := max(beforeEllipsis, least-1); at < longest; at++ {
		if cutStarts[text[at]] && (text[at] != '.' || byteAt(text, at+1) == '.') {
			return true
		}
	}
	return false
}

// match appends the places of secrets. It passes over the settled spans, which are hidden already.
func (k *knownSecrets) match(p cancelCheck, spans []span, text string, settled []span) []span {
	var current span
	var found []span
	work := allowanceFor(text)
	for at := 0; len(k.groups) > 0 && at+beforeEllipsis <= len(text) && !p.stopsAt(at); at++ {
		if len(settled) > 0 && settled[0].start <= at {
			current, settled = settled[0], settled[1:]
			if !k.mayGoOn(text, current.end) || at == current.start && k.isOnlyMatch(text, current) {
				at = max(at, current.end) - 1
				continue
			}
		}
		limit := min(len(text)-beforeEllipsis+1, at+4096)
		if len(settled) > 0 {
			limit = min(limit, max(settled[0].start, at+1))
		}
		if at = k.nextStart(text, at, limit); at == limit {
			at--
			continue
		}
		if !k.mayStart(text[at:], beforeEllipsis) {
			continue
		}
		bit := k.bit(text[at:])
		found = k.matchAmong(k.sorted(&k.groups[bit/bitsInGroup]), found[:0], text, at, &work)
		if work < 0 {
			return append(spans, restOf(text, at))
		}
		if len(found) == 0 {
			continue
		}
		if at = found[0].end - 1; len(found) > 1 || !found[0].is(current) {
			spans = append(roomFor(spans), found...)
		}
	}
	return spans
}

// nextStart finds the first place before limit where a secret may start, or returns limit.
func (k *knownSecrets) nextStart(text string, at, limit int) int {
	for ; at < limit; at++ {
		// This byte is among the first four of whatever starts here or at the next three places.
		if !k.early[text[at+3]] {
			at += 3
		} else if bit := k.bit(text[at:]); k.filter[bit/64].any&(1<<(bit%64)) != 0 {
			return at
		}
	}
	return limit
}

func (s span) is(other span) bool {
	return s.start == other.start && s.end == other.end && s.subject == other.subject
}

// isOnlyMatch says that a search at a settled span would find just that span again, since no longer secret starts like it.
func (k *knownSecrets) isOnlyMatch(text string, s span) bool {
	length := s.end - s.start
	if !k.hasSpelt || !s.spelt || length < beforeEllipsis || !standsOut(text, s.start, s.end) {
		return false
	}
	if bit := k.bit(text[s.start:]); k.filter[bit/64].several&(1<<(bit%64)) == 0 {
		return true
	}
	if length < anywhere {
		return !k.mayStart(text[s.start:], length+1)
	}
	word, mask := k.headBits(text[s.start : s.start+anywhere])
	return word.several&mask != mask
}

// mayGoOn says whether a secret could run past the end of a settled span.
func (k *knownSecrets) mayGoOn(text string, end int) bool {
	return lineBreaks.at(text, end) || k.follows[byteAt(text, end-1)].at(text, end)
}

func (k *knownSecrets) matchAmong(sorted []int32, spans []span, text string, start int, work *allowance) []span {
	rest := text[start:]
	after := sort.Search(len(sorted), func(i int) bool { return k.spellings[sorted[i]].text > rest })
	// The neighbours share the longest start with the text.
	for i := max(0, after-1); i < min(after+1, len(sorted)); i++ {
		if more := k.spellings[sorted[i]].matchStart(spans, text, start, work); len(more) > len(spans) {
			return more
		}
	}
	if after == 0 {
		return spans
	}
	shared := commonStart(rest, k.spellings[sorted[after-1]].text)
	for n := sorted[after-1]; n >= 0; n = k.spellings[n].shorter {
		if s := &k.spellings[n]; len(s.text) <= shared && standsOut(text, start, start+len(s.text)) {
			return append(spans, span{start: start, end: start + len(s.text), subject: s.subject})
		}
		work.spend(1)
	}
	return spans
}

// standsOut is false of a short secret that may be part of a word or a hash by chance. A flag's letter may come first, as in -pSECRET.
func standsOut(text string, start, end int) bool {
	return end-start >= 10 || (!alnums[text[start]] || !alnums.at(text, start-1) || byteAt(text, start-2) == '-') && !alnums.at(text, end)
}
