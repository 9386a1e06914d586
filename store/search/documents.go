package search

import (
	"math/bits"

	"turnfold/store/search/segment"
)

// documentSet has a bit for each document of a view. It is nil if there are none.
type documentSet []uint64

func (v *indexView) setLength() int { return len(v.texts)*segment.Documents/64 + 1 }

// documentsWith finds those that have any of some words.
func (v *indexView) documentsWith(lookups ...segment.Lookup) (set documentSet, err error) {
	err = v.find(lookups, func(in placedSegment, _ []byte, postings segment.Postings) {
		if set == nil {
			set = make(documentSet, v.setLength())
		}
		first, count := uint(in.base*segment.Documents), uint(len(in.texts)*segment.Documents)
		for document := range postings.All {
			if at := first + uint(document); uint(document) < count {
				set[at/64] |= 1 << (at % 64)
			}
		}
	})
	return set, err
}

// keep drops those that another set lacks.
func (s documentSet) keep(other documentSet) {
	for i, set := range other {
		s[i] &= set
	}
	clear(s[len(other):])
}

func (s documentSet) count() (count int) {
	for _, set := range s {
		count += bits.OnesCount64(set)
	}
	return count
}

// all gives each one's text and class.
func (s documentSet) all(yield func(text int, in class) bool) {
	for i, set := range s {
		for ; set != 0; set &= set - 1 {
			if at := uint(64*i + bits.TrailingZeros64(set)); !yield(int(at/segment.Documents), class(at%segment.Documents)) {
				return
			}
		}
	}
}
