package segment

import (
	"encoding/binary"
	"slices"
	"strings"

	"turnfold/store/search/words"
)

const (
	// An inverter is full at about mostWords or mostMentions, which bounds its memory whatever the text.
	mostWords    = 45_000
	mostMentions = 1 << 19
	// wordBits has room for the number of any word.
	wordBits  = 16
	batchSize = 4000
	leastRoom = 1 << 10
)

// inverter turns the words of each document into the documents of each word.
type inverter struct {
	// table is open-addressed. The commonest words come first, and so are seldom displaced.
	table []tableSlot
	// spelt has the words end to end, in the order of their numbers.
	spelt []byte
	ends  []uint32
	// mentions has each document's distinct words.
	mentions  []uint16
	documents []documentStart

	// These are kept only for their memory.
	order    []uint64
	next     []uint32
	inverted []uint16
}

type tableSlot struct {
	hash uint64
	word uint16
	// last is one more than the last document that had the word, or 0 in a free slot.
	last uint16
}

type documentStart struct {
	document uint16
	mention  int
}

func (v *inverter) isFull() bool { return len(v.ends) >= mostWords || len(v.mentions) >= mostMentions }

// add takes at most batchSize words. No document may come after a later one.
func (v *inverter) add(document uint16, piece *words.Piece, prefix string, tokens []words.Token) {
	if last := len(v.documents) - 1; last < 0 || v.documents[last].document != document {
		v.documents = append(v.documents, documentStart{document, len(v.mentions)})
	}
	v.makeRoom(len(v.ends) + len(tokens))
	table, mask, mark := v.table, uint64(len(v.table)-1), document+1
	count := len(v.mentions)
	mentions := slices.Grow(v.mentions, len(tokens))[:count+len(tokens)]
	for i := range tokens {
		hash := tokens[i].Hash
		slot := &table[hash&mask]
		if slot.hash != hash || slot.last == 0 {
			slot = v.findOrAdd(piece, prefix, tokens[i])
		}
		// Whether a word is new to the document cannot be guessed, so this has no branch.
		mentions[count] = slot.word
		count += int(uint32(slot.last)-uint32(mark)) >> 31 & 1
		slot.last = mark
	}
	v.mentions = mentions[:count]
}

func (v *inverter) findOrAdd(piece *words.Piece, prefix string, token words.Token) *tableSlot {
	slot := v.find(token.Hash)
	if slot.last == 0 {
		slot.hash, slot.word = token.Hash, uint16(len(v.ends))
		v.spelt = piece.AppendWord(append(v.spelt, prefix...), token)
		v.ends = append(v.ends, uint32(len(v.spelt)))
	}
	return slot
}

func (v *inverter) find(hash uint64) *tableSlot {
	for at := hash; ; at++ {
		if slot := &v.table[at&uint64(len(v.table)-1)]; slot.hash == hash || slot.last == 0 {
			return slot
		}
	}
}

func (v *inverter) makeRoom(words int) {
	for len(v.table)*3/4 < words {
		smaller := v.table
		v.table = make([]tableSlot, max(2*len(smaller), leastRoom))
		for _, slot := range smaller {
			if slot.last != 0 {
				*v.find(slot.hash) = slot
			}
		}
	}
}

// drain visits the words in order, and empties the inverter.
func (v *inverter) drain(visit func(word string, documents []uint16)) {
	spelt := string(v.spelt)
	wordAt := func(key uint64) string {
		if number := uint16(key); number > 0 {
			return spelt[v.ends[number-1]:v.ends[number]]
		}
		return spelt[:v.ends[0]]
	}
	v.sortWords(wordAt)
	v.invert()
	start := uint32(0)
	for _, key := range v.order {
		end := v.next[uint16(key)]
		visit(wordAt(key), v.inverted[start:end])
		start = end
	}
	clear(v.table)
	v.spelt, v.ends, v.mentions, v.documents = v.spelt[:0], v.ends[:0], v.mentions[:0], v.documents[:0]
}

// sortWords fills order with keys: a word's first bytes, and its number. Integers sort several times faster than strings.
func (v *inverter) sortWords(wordAt func(key uint64) string) {
	v.order = v.order[:0]
	for number := range uint64(len(v.ends)) {
		var start [8]byte
		copy(start[:8-wordBits/8], wordAt(number))
		v.order = append(v.order, binary.BigEndian.Uint64(start[:])|number)
	}
	slices.Sort(v.order)
	for rest := v.order; len(rest) > 0; {
		alike := 1
		for alike < len(rest) && rest[alike]>>wordBits == rest[0]>>wordBits {
			alike++
		}
		if alike > 1 {
			slices.SortFunc(rest[:alike], func(a, b uint64) int { return strings.Compare(wordAt(a), wordAt(b)) })
		}
		rest = rest[alike:]
	}
}

// invert is a counting sort of the mentions. It leaves in next where each word's documents end.
func (v *inverter) invert() {
	next := slices.Grow(v.next[:0], len(v.ends))[:len(v.ends)]
	clear(next)
	for _, word := range v.mentions {
		next[word]++
	}
	total := uint32(0)
	for _, key := range v.order {
		next[uint16(key)], total = total, total+next[uint16(key)]
	}
	inverted := slices.Grow(v.inverted[:0], len(v.mentions))[:len(v.mentions)]
	for i, d := range v.documents {
		end := len(v.mentions)
		if i+1 < len(v.documents) {
			end = v.documents[i+1].mention
		}
		for _, word := range v.mentions[d.mention:end] {
			inverted[next[word]] = d.document
			next[word]++
		}
	}
	v.next, v.inverted = next, inverted
}
