package search

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"turnfold/store/search/segment"
	"turnfold/store/search/words"
)

const (
	// mostSpellings bounds the other forms of a word that are looked for, and its other spellings.
	mostSpellings = 12
	// mostStemmed bounds the words that are tried as other forms.
	mostStemmed = 2000
)

// anyOf looks for some words, alone or at the end of an identifier.
func anyOf(spellings []string) (lookups []segment.Lookup) {
	for _, spelling := range spellings {
		lookups = append(lookups, segment.Word(spelling), segment.Word(words.Inner+spelling))
	}
	return lookups
}

// spellings lists, in order, the words that some lookups find and that have at most so many letters and nothing else.
func (v *indexView) spellings(lookups []segment.Lookup, longest int) ([]string, error) {
	known := map[string]bool{}
	err := v.find(lookups, func(_ placedSegment, word []byte, _ segment.Postings) {
		word = bytes.TrimPrefix(word, []byte(words.Inner))
		if !known[string(word)] && utf8.RuneCount(word) <= longest && words.IsSpelt(string(word)) {
			known[string(word)] = true
		}
	})
	return slices.Sorted(maps.Keys(known)), err
}

// formsOf lists the known words that have the same stem as one.
func (v *indexView) formsOf(word string) ([]string, error) {
	stem := words.Stem(word)
	start := words.FormsStart(stem)
	longest := utf8.RuneCountInString(start) + len("izations")
	near, err := v.spellings([]segment.Lookup{segment.Starting(start), segment.Starting(words.Inner + start)}, longest)
	near = near[:min(len(near), mostStemmed)]
	forms := slices.DeleteFunc(near, func(other string) bool { return other == word || words.Stem(other) != stem })
	return forms[:min(len(forms), mostSpellings)], err
}

// knownSlips lists the known words that are one slip away from any of these.
func (v *indexView) knownSlips(from ...string) ([]string, error) {
	var slips []string
	for _, word := range from {
		slips = append(slips, words.Slips(word)...)
	}
	known, err := v.spellings(anyOf(slips), math.MaxInt)
	return known[:min(len(known), mostSpellings)], err
}
