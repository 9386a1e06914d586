package words

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxTerms is how many words and phrases of a query are used.
const MaxTerms = 16

// Term is a word as typed, punctuation included, or a quoted phrase.
type Term struct {
	// parts follow one another with only spaces and punctuation between.
	parts [][]byte
	// whole says that the term must end where a word does. Otherwise it is a prefix.
	whole bool
}

// Parse splits a query into terms. No query is an error: an open quote runs to the end.
func Parse(query string) []Term {
	var terms []Term
	pieces := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "\x00", " ").Replace(strings.ToValidUTF8(query, " ")), `"`)
	for i, piece := range pieces {
		parts := bytes.Fields(Fold(nil, piece))
		if quoted := i%2 == 1; quoted && len(parts) > 0 {
			terms = append(terms, Term{parts, i < len(pieces)-1})
			continue
		}
		for _, part := range parts {
			if starless := bytes.TrimRight(part, "*"); len(starless) > 0 {
				part = starless
			}
			// One letter would be the start of a tenth of all words.
			terms = append(terms, Term{[][]byte{part}, len(part) == 1})
		}
	}
	return terms[:min(len(terms), MaxTerms)]
}

// Match is the FTS5 query for the documents that may hold the term, or "" if it has no word.
func (t Term) Match() string {
	var needed []string
	text := bytes.Join(t.parts, []byte(" "))
	split(text, func(word []byte, end int) {
		quoted := `"` + string(word) + `"`
		if r, _ := utf8.DecodeLastRune(word); end == len(text) && !t.whole && wordRune(r) {
			if len(word) == 1 {
				return
			}
			quoted += "*"
		}
		needed = append(needed, quoted)
	})
	return strings.Join(needed[:min(len(needed), 4*MaxTerms)], " AND ")
}

// Find returns up to limit places where folded text holds the term.
func (t Term) Find(folded []byte, limit int) []Span {
	var found []Span
	for from := 0; len(found) < limit; {
		at := bytes.Index(folded[from:], t.parts[0])
		if at < 0 {
			break
		}
		start := from + at
		from = start + 1
		if end, matches := t.matchAt(folded, start); matches {
			found, from = append(found, Span{start, end}), end
		}
	}
	return found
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

// Marks returns where text holds any of the terms, in order and without overlaps.
func Marks(text string, terms []Term, limit int) []Span {
	folded := Fold(nil, text)
	var spans []Span
	for _, term := range terms {
		spans = append(spans, term.Find(folded, limit)...)
	}
	slices.SortFunc(spans, func(a, b Span) int { return a.Start - b.Start })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return Unfold(text, merged)
}
