package words

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

// Text is text to look through, folded.
type Text struct {
	cased, folded []byte
	splitter      *Splitter
}

// Reset makes it hold other text.
func (x *Text) Reset(text string) {
	x.cased = foldKeepingCapitals(x.cased[:0], text)
	x.folded = append(x.folded[:0], x.cased...)
	lower(x.folded)
}

// Find returns up to limit places where the text holds the term.
func (x *Text) Find(t Term, limit int) []Span {
	var found []Span
	for from := 0; len(found) < limit; {
		at := bytes.Index(x.folded[from:], t.parts[0])
		if at < 0 {
			break
		}
		start := from + at
		from = start + 1
		if end, matches := t.matchAt(x.folded, start); matches {
			found, from = append(found, Span{start, end}), end
		}
	}
	return found
}

// HoldsWithin says whether the text has each of the terms within some bytes of the first.
func (x *Text) HoldsWithin(distance int, terms []Term) bool {
	if !x.HasWordsOf(terms...) {
		return false
	}
	anchors := x.Find(terms[0], math.MaxInt)
	for _, term := range terms[1:] {
		spans := x.Find(term, math.MaxInt)
		anchors = slices.DeleteFunc(anchors, func(anchor Span) bool {
			next, _ := slices.BinarySearchFunc(spans, anchor.Start-distance, func(s Span, from int) int { return s.End - from })
			return next == len(spans) || spans[next].Start > anchor.End+distance
		})
	}
	return len(anchors) > 0
}

// InRow says what share of a term's signs a span of the text has: how much of it is there in the same order.
func (x *Text) InRow(t Term, span Span) float64 {
	if x.splitter == nil {
		x.splitter = new(Splitter)
	}
	there := x.splitter.splitAlone(x.cased[max(span.Start, 0):min(span.End, len(x.cased))])
	wanted, held := slices.Concat(t.Signs, t.LikelySigns), 0
	for _, sign := range wanted {
		if slices.Contains(there.Signs, sign) {
			held++
		}
	}
	return float64(held) / float64(max(len(wanted), 1))
}

// HasWordsOf says whether the text has each word of the terms somewhere, if only inside another.
func (x *Text) HasWordsOf(terms ...Term) bool {
	for _, term := range terms {
		if slices.ContainsFunc(term.Words, func(w Word) bool { return !bytes.Contains(x.folded, []byte(w.Text)) }) {
			return false
		}
	}
	return true
}

// Occurrence is a word, or the end of an identifier, that starts with what was looked for.
type Occurrence struct {
	Span
	// Text is folded, and as the index has it.
	Text []byte
	// WordStart is before Start if it is the end of an identifier.
	WordStart int
}

// Starting visits the words and parts of identifiers that start with prefix, until visit returns false.
func (x *Text) Starting(prefix string, visit func(Occurrence) bool) {
	needle := []byte(prefix)
	for from := 0; ; {
		at := bytes.Index(x.folded[from:], needle)
		if at < 0 {
			return
		}
		start := from + at
		from = start + len(needle)
		wordStart := start
		if insideWord(x.folded, start) {
			if !startsPart(x.cased, start) {
				continue
			}
			for wordStart > 0 && start-wordStart < longestIdentifier && lowered[x.folded[wordStart-1]] != 0 {
				wordStart--
			}
		}
		if insideWord(x.folded, from) {
			from = wordEnd(x.folded, from)
		}
		if !visit(Occurrence{Span{start, from}, shortened(x.folded[start:from]), wordStart}) {
			return
		}
	}
}

func (t Term) matchAt(folded []byte, start int) (int, bool) {
	if insideWord(folded, start) {
		return 0, false
	}
	end := start + len(t.parts[0])
	for _, part := range t.parts[1:] {
		if insideWord(folded, end) {
			return 0, false
		}
		for !bytes.HasPrefix(folded[end:], part) {
			r, size := utf8.DecodeRune(folded[end:])
			if size == 0 || wordRune(r) || unspaced(r) {
				return 0, false
			}
			end += size
		}
		end += len(part)
	}
	return end, !t.whole || !insideWord(folded, end)
}

func insideWord(folded []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(folded[:at])
	after, _ := utf8.DecodeRune(folded[at:])
	return wordRune(before) && wordRune(after)
}

// Merged puts spans in order, and joins those that touch.
func Merged(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
