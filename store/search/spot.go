package search

import (
	"slices"

	"turnfold/store/search/words"
)

const (
	// stretch is how near one another words must be, in bytes, to count as said together.
	stretch = 160
	// mostMarks bounds the places of one word that are weighed in one passage.
	mostMarks = 5000
	// elsewhereShare is what a word counts for that is in the passage but not in its best stretch.
	elsewhereShare = 0.6
	// literalBonus is for a term of several words that is there as typed, and sentenceBonus for the whole query.
	literalBonus  = 0.5
	sentenceBonus = 0.5
	// orderBonus is for words that follow one another as in the query.
	orderBonus = 1.5
)

// mark is where a passage has a word or a term.
type mark struct {
	words.Span
	// word is all of the word that it is in.
	word words.Span
	// slot is the same for marks that count once: a word's index, or one after those for each term and for the sentence.
	slot  int
	value float64
}

// spot is what a passage has of the query.
type spot struct {
	// marks are in folded text, in order. best is where those of the best stretch start and end.
	marks []mark
	best  words.Span
	terms termSet
	value float64
}

// spotIn looks for the words in a text that may have them, and for every term.
func (p *plan) spotIn(text *words.Text, likely wordSet) spot {
	var s spot
	for i, w := range p.words {
		if likely&w.bit == 0 || w.share == 0 {
			continue
		}
		// An identifier that is there whole speaks for its parts.
		parts := p.onlyParts(w.parts)
		if s.markWord(text, w, i, w.weight+p.weightOf(parts)) {
			likely &^= parts
		}
	}
	for i, t := range p.terms {
		if t.bit&p.wanted == 0 || likely&(t.whole|t.started) != t.whole|t.started {
			continue
		}
		if t.IsWord() && t.bit&p.quoted == 0 {
			if len(text.Find(t.Term, 1)) > 0 {
				s.terms |= t.bit
			}
		} else if s.markTerm(text, t.Term, len(p.words)+i, p.literalValue(t)) {
			s.terms |= t.bit
		}
	}
	if p.sentence != nil && s.terms == p.wanted {
		s.markTerm(text, *p.sentence, len(p.words)+len(p.terms), sentenceBonus*p.weightOf(^wordSet(0)))
	}
	if len(s.marks) == 0 {
		return s
	}
	slices.SortFunc(s.marks, func(a, b mark) int { return a.Start - b.Start })
	if s.findBest(len(p.words) + len(p.terms) + 1); p.sentence != nil {
		// An error with another value in it, or a sentence half remembered, keeps most of its order.
		near := words.Span{Start: s.best.Start - stretch/2, End: s.best.End + stretch/2}
		s.value += orderBonus * p.weightOf(^wordSet(0)) * text.InRow(*p.sentence, near)
	}
	return s
}

// literalValue is what finding a term as typed adds to finding its words. A quote's words count only in it.
func (p *plan) literalValue(t *term) float64 {
	const least = 0.01
	if t.bit&p.quoted != 0 {
		return least + (1+literalBonus)*p.weightOf(t.whole|t.started)
	}
	return least + literalBonus*p.weightOf(t.whole|t.started)
}

func (p *plan) weightOf(set wordSet) (weight float64) {
	for _, w := range p.words {
		if set&w.bit != 0 {
			weight += w.weight
		}
	}
	return weight
}

func (s *spot) markTerm(text *words.Text, t words.Term, slot int, value float64) bool {
	spans := text.Find(t, mostMarks)
	for _, span := range spans {
		s.marks = append(s.marks, mark{span, span, slot, value})
	}
	return len(spans) > 0
}

// onlyParts leaves out the words that were typed by themselves too.
func (p *plan) onlyParts(parts wordSet) wordSet {
	for _, w := range p.words {
		if w.share == 1 {
			parts &^= w.bit
		}
	}
	return parts
}

func (s *spot) markWord(text *words.Text, w *word, slot int, weight float64) bool {
	if !w.loose {
		return false
	}
	left := mostMarks
	for _, start := range w.starts() {
		text.Starting(start, func(o words.Occurrence) bool {
			how, span, found := w.likenessOf(o)
			if !found {
				return true
			}
			s.marks = append(s.marks, mark{span, words.Span{Start: o.WordStart, End: o.End}, slot, weight * worth[how]})
			left--
			return left > 0
		})
	}
	return left < mostMarks
}

// findBest slides a stretch over the marks.
func (s *spot) findBest(slots int) {
	inStretch, anywhere := make([]float64, slots), make([]float64, slots)
	best, from := 0.0, 0
	for to, last := range s.marks {
		anywhere[last.slot] = max(anywhere[last.slot], last.value)
		for last.Start-s.marks[from].Start > stretch {
			from++
		}
		clear(inStretch)
		value, span := 0.0, last.Span
		// Going back, so that the stretch starts no earlier than it must.
		for i := to; i >= from; i-- {
			if m := s.marks[i]; m.value > inStretch[m.slot] {
				value, inStretch[m.slot] = value+m.value-inStretch[m.slot], m.value
				span = words.Span{Start: m.Start, End: max(span.End, m.End)}
			}
		}
		if value > best+1e-9 {
			best, s.best = value, span
		}
	}
	s.value = (1 - elsewhereShare) * best
	for _, value := range anywhere {
		s.value += elsewhereShare * value
	}
}
