package redact

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// spelling is a secret, or one line of it.
type spelling struct {
	text    string
	subject int32
}

// knownSecrets finds secrets wherever they stand: whole, cut short or wrapped. Sorted lists serve better
// than an automaton, since they give the longest common start and take no more room than the secrets.
type knownSecrets struct {
	spellings []spelling
	// groups divides them by a hash of their first four bytes. Few groups are ever searched, so each is sorted on first use.
	groups []group
	sorted []atomic.Pointer[sortedList]
	// previous gives the one before each in its group.
	previous []int32
	// heads has bits for a hash of the head of each, which rules out most places where only a few bytes are the same.
	heads []filterWord
	// follows says which two bytes stand side by side in any secret.
	follows *[256][4]uint64
	// early holds the first four bytes of each.
	early class
	// longest is the length of the longest.
	longest int
	// hasSpelt says that these are the secrets which a spelt span is one of.
	hasSpelt bool
}

// filterWord has the bits that any spelling sets, and those that several do.
type filterWord struct{ any, several uint64 }

func (w *filterWord) set(mask uint64) { w.several, w.any = w.several|w.any&mask, w.any|mask }

// group is a chain of spellings.
type group struct {
	// starts has bits for a further hash of the first four bytes of each.
	starts     filterWord
	last, size int32
	// lengths has a bit for the length of each head.
	lengths uint32
}

func newKnownSecrets(spellings []spelling) *knownSecrets {
	if len(spellings) == 0 {
		return &knownSecrets{}
	}
	size := 1 << max(8, bits.Len(uint(len(spellings)/4)))
	k := &knownSecrets{
		spellings: spellings, groups: make([]group, size), sorted: make([]atomic.Pointer[sortedList], size),
		previous: make([]int32, len(spellings)), heads: make([]filterWord, size), follows: new([256][4]uint64),
	}
	// Each table has a short loop of its own, so that its waits for memory overlap.
	for i := range spellings {
		s := &spellings[i]
		n, mask := k.startBits(s.text)
		g := &k.groups[n]
		g.starts.set(mask)
		k.previous[i], g.last, g.size, g.lengths = g.last, int32(i), g.size+1, g.lengths|1<<min(len(s.text), anywhere)
	}
	for batch := range slices.Chunk(spellings, warmedAtOnce) {
		var words [warmedAtOnce]*filterWord
		var masks [warmedAtOnce]uint64
		for i, s := range batch {
			words[i], masks[i] = k.headBits(upTo(s.text, anywhere))
		}
		for i := range batch {
			words[i].set(masks[i])
		}
	}
	for _, s := range spellings {
		k.noteBytes(s.text)
	}
	return k
}

func (k *knownSecrets) noteBytes(text string) {
	k.longest = max(k.longest, len(text))
	for _, b := range []byte(text[:beforeEllipsis]) {
		k.early[b] = true
	}
	for at := 1; at < len(text); at++ {
		k.follows[text[at-1]][text[at]/64] |= 1 << (text[at] % 64)
	}
}

// sortedGroup may sort a group on several cores at once, which all get the same list.
func (k *knownSecrets) sortedGroup(n uint64) *sortedList {
	list := k.sorted[n].Load()
	if list == nil {
		list = &sortedList{entries: make([]entry, k.groups[n].size), spellings: k.spellings}
		for i, at := 0, k.groups[n].last; i < len(list.entries); i, at = i+1, k.previous[at] {
			list.entries[i].spelling = at
		}
		list.sort()
		k.sorted[n].Store(list)
	}
	return list
}

// startBits hashes the first four bytes of a text.
func (k *knownSecrets) startBits(text string) (group, mask uint64) {
	hash := uint64(uint32(text[3])<<24|uint32(text[2])<<16|uint32(text[1])<<8|uint32(text[0])) * 0x9e3779b97f4a7c15
	return hash >> 28 & uint64(len(k.groups)-1), 1<<(hash>>58) | 1<<(hash>>52%64)
}

func (k *knownSecrets) headBits(head string) (word *filterWord, mask uint64) {
	hash := hashOf(head)
	return &k.heads[hash>>32&uint64(len(k.heads)-1)], 1<<(hash%64) | 1<<(hash>>6%64) | 1<<(hash>>12%64) | 1<<(hash>>18%64)
}

// mayStart says whether a text could start with at least so many bytes of a secret, whole or cut short.
// A secret's head is as much of it as is hidden anywhere, so less than that counts only before a cut.
func (k *knownSecrets) mayStart(text string, least int) bool {
	n, _ := k.startBits(text)
	lengths := k.groups[n].lengths >> least << least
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
	// A match adds nothing unless it runs past hiddenTo.
	work, hiddenTo := allowanceFor(text), 0
	for at := 0; len(k.groups) > 0 && at+beforeEllipsis <= len(text) && !p.stopsAt(at); at++ {
		if len(settled) > 0 && settled[0].start <= at {
			current, settled = settled[0], settled[1:]
			if hiddenTo = max(hiddenTo, current.end); len(settled) > 0 && settled[0].start <= at {
				hiddenTo = max(hiddenTo, settled[0].end)
			}
			if !k.mayGoOn(text, current.end) || at == current.start && k.isOnlyMatch(text, current, hiddenTo) {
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
		if !k.mayStart(text[at:], min(max(hiddenTo-at+1, beforeEllipsis), anywhere)) {
			continue
		}
		n, _ := k.startBits(text[at:])
		found = k.sortedGroup(n).match(found[:0], text, at, &work)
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
		} else if n, mask := k.startBits(text[at:]); k.groups[n].starts.any&mask == mask {
			return at
		}
	}
	return limit
}

func (s span) is(other span) bool {
	return s.start == other.start && s.end == other.end && s.subject == other.subject
}

// isOnlyMatch says that a search at a settled span would find that span again, and nothing that runs past hiddenTo.
func (k *knownSecrets) isOnlyMatch(text string, s span, hiddenTo int) bool {
	length := s.end - s.start
	if !k.hasSpelt || !s.spelt || length < beforeEllipsis || !standsOut(text, s.start, s.end) {
		return false
	}
	if n, mask := k.startBits(text[s.start:]); k.groups[n].starts.several&mask != mask {
		return true
	}
	if length < anywhere {
		return !k.mayStart(text[s.start:], min(hiddenTo-s.start+1, anywhere))
	}
	word, mask := k.headBits(text[s.start : s.start+anywhere])
	return word.several&mask != mask
}

// mayGoOn says whether a secret could run past the end of a settled span.
func (k *knownSecrets) mayGoOn(text string, end int) bool {
	return end < len(text) && (lineBreaks[text[end]] || k.follows[byteAt(text, end-1)][text[end]/64]&(1<<(text[end]%64)) != 0)
}

// standsOut is false of a short secret that may be part of a word or a hash by chance. A flag's letter may come first, as in -pSECRET.
func standsOut(text string, start, end int) bool {
	return end-start >= 10 || (!alnums[text[start]] || !alnums.at(text, start-1) || byteAt(text, start-2) == '-') && !alnums.at(text, end)
}
