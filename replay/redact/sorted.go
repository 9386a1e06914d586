package redact

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"
)

// keyLength is how much of a spelling its entry holds. Most comparisons end there, and need not fetch the text.
const keyLength = 16

// sortKey is the start of a text, padded with zeros.
type sortKey [keyLength]byte

func (k *sortKey) compare(other *sortKey) int {
	a, b := binary.BigEndian.Uint64(k[:]), binary.BigEndian.Uint64(other[:])
	if a == b {
		a, b = binary.BigEndian.Uint64(k[8:]), binary.BigEndian.Uint64(other[8:])
	}
	return cmp.Compare(a, b)
}

// entry stands for a spelling in a sorted list.
type entry struct {
	key              sortKey
	spelling, length int32
	// shorter is the position in the list of the longest spelling that this one starts with, or -1.
	shorter int32
}

// sortedList is some spellings in the order of their texts.
type sortedList struct {
	entries   []entry
	spellings []spelling
}

func (l *sortedList) at(i int) *spelling { return &l.spellings[l.entries[i].spelling] }

// sort takes entries that only name their spellings.
func (l *sortedList) sort() {
	// The lengths come first, in a loop so short that its waits for memory overlap.
	for i := range l.entries {
		l.entries[i].length = int32(len(l.at(i).text))
	}
	for i := range l.entries {
		copy(l.entries[i].key[:], l.at(i).text)
	}
	l.sortFrom(0, l.entries, nil)
	shorter := int32(-1)
	for i := range l.entries {
		for shorter >= 0 && !l.startsWith(i, int(shorter)) {
			shorter = l.entries[shorter].shorter
		}
		l.entries[i].shorter, shorter = shorter, int32(i)
	}
}

func (l *sortedList) startsWith(i, other int) bool {
	a, b := &l.entries[i], &l.entries[other]
	kept := min(b.length, keyLength)
	return b.length <= a.length && bytes.Equal(a.key[:kept], b.key[:kept]) &&
		(b.length == kept || strings.HasPrefix(l.at(i).text, l.at(other).text))
}

// sortFrom takes entries whose keys are alike before a byte, and deals them out by that one.
func (l *sortedList) sortFrom(depth int, entries, spare []entry) {
	if len(entries) < 24 || depth == keyLength {
		slices.SortFunc(entries, func(a, b entry) int {
			if order := a.key.compare(&b.key); order != 0 {
				return order
			}
			return strings.Compare(l.spellings[a.spelling].text, l.spellings[b.spelling].text)
		})
		return
	}
	var next [256]int32
	for i := range entries {
		next[entries[i].key[depth]]++
	}
	if int(next[entries[0].key[depth]]) == len(entries) {
		l.sortFrom(depth+1, entries, spare)
		return
	}
	if spare == nil {
		spare = make([]entry, len(entries))
	}
	start := int32(0)
	for b, count := range next {
		next[b], start = start, start+count
	}
	for i := range entries {
		b := entries[i].key[depth]
		spare[next[b]] = entries[i]
		next[b]++
	}
	copy(entries, spare)
	start = 0
	for _, end := range next {
		if end-start > 1 {
			l.sortFrom(depth+1, entries[start:end], spare)
		}
		start = end
	}
}

// after finds the first spelling that sorts after a text.
func (l *sortedList) after(text string) int {
	var key sortKey
	copy(key[:], text)
	return sort.Search(len(l.entries), func(i int) bool {
		order := l.entries[i].key.compare(&key)
		return order > 0 || order == 0 && l.at(i).text > text
	})
}

// match appends the place of the secret that starts at a position, if one does.
func (l *sortedList) match(spans []span, text string, start int, work *allowance) []span {
	rest := text[start:]
	after := l.after(rest)
	// The neighbours share the longest start with the text.
	for i := max(0, after-1); i < min(after+1, len(l.entries)); i++ {
		if more := l.at(i).matchStart(spans, text, start, work); len(more) > len(spans) {
			return more
		}
	}
	if after == 0 {
		return spans
	}
	shared := commonStart(rest, l.at(after-1).text)
	for i := after - 1; i >= 0; i = int(l.entries[i].shorter) {
		if s := l.at(i); len(s.text) <= shared && standsOut(text, start, start+len(s.text)) {
			return append(spans, span{start: start, end: start + len(s.text), subject: s.subject})
		}
		work.spend(1)
	}
	return spans
}
