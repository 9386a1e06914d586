package search

import (
	"slices"
	"unicode/utf8"

	"turnfold/store/search/segment"
	"turnfold/store/search/words"
)

// postings are the documents that have a word, by how they have it.
type postings [likenesses]documentSet

const (
	// shortestLoose is the least bytes of a word that is looked for in other ways than as typed.
	shortestLoose = 3
	// A word in this many documents is so common that, among others, more ways to write it cost time and change little.
	commonWord = 2000
	// A word in more documents than this is spelt as it was meant.
	rareWord = 200
)

// lookUp finds the documents that have a word, and notes the other ways in which the index spells it.
func (w *word) lookUp(v *indexView, alone bool) (found postings, err error) {
	if found[asWhole], err = v.documentsWith(segment.Word(w.text)); err != nil {
		return found, err
	}
	documents := found[asWhole].count()
	loose := w.loose && len(w.text) >= shortestLoose && (alone || documents < commonWord)
	var lookups [likenesses][]segment.Lookup
	if w.open || loose {
		lookups[asStart] = []segment.Lookup{segment.Starting(w.text)}
	}
	if loose {
		lookups[asPart] = []segment.Lookup{segment.Starting(words.Inner + w.text)}
	}
	if loose && words.IsSpelt(w.text) {
		if err := w.respell(v, documents); err != nil {
			return found, err
		}
		lookups[asForm], lookups[asSlip] = anyOf(w.forms), anyOf(w.slips)
	}
	for how := asWhole + 1; how < likenesses; how++ {
		if found[how], err = v.documentsWith(lookups[how]...); err != nil {
			return found, err
		}
	}
	return found, nil
}

// respell finds a word's other forms and, unless it is clearly meant, what it may be a slip for.
func (w *word) respell(v *indexView, documents int) (err error) {
	if w.forms, err = v.formsOf(w.text); err != nil {
		return err
	}
	// Short words are one slip from many others.
	length, known := utf8.RuneCountInString(w.text), documents > 0 || len(w.forms) > 0
	if length < 4 || length < 6 && known || documents > rareWord {
		return nil
	}
	from := []string{w.text}
	if stem := words.Stem(w.text); stem != w.text && len(stem) >= 6 {
		from = append(from, stem)
	}
	near, err := v.knownSlips(from...)
	if err != nil {
		return err
	}
	for _, slip := range near {
		if slip == w.text || slices.Contains(w.forms, slip) || slices.Contains(w.slips, slip) {
			continue
		}
		forms, err := v.formsOf(slip)
		if err != nil {
			return err
		}
		w.slips = append(append(w.slips, slip), forms...)
	}
	return nil
}
