package words

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxTerms is how many words and phrases of a query are used.
const MaxTerms = 32

// Term is text to find as it was typed, punctuation included: a word, or a quoted phrase.
type Term struct {
	// parts follow one another with only spaces and punctuation between.
	parts [][]byte
	// whole says that the term must end where a word does. Otherwise it is a prefix.
	whole bool

	// Words are those that the index has for it.
	Words []Word
	// Signs are among those of any text that holds it. LikelySigns are too, unless its last word goes on there.
	Signs, LikelySigns []uint64
}

// Word is one word of a term, folded.
type Word struct {
	Text string
	// Open says that the text may go on after it.
	Open bool
	// Parts are those of an identifier.
	Parts []string
}

// NewTerm makes a term of any text. It is false if there is nothing to find.
func NewTerm(text string, whole bool) (Term, bool) {
	fields := bytes.Fields(foldKeepingCapitals(nil, strings.ReplaceAll(strings.ToValidUTF8(text, " "), "\x00", " ")))
	if len(fields) == 0 {
		return Term{}, false
	}
	joined := bytes.Join(fields, []byte(" "))
	// One letter would be the start of a tenth of all words.
	term := Term{whole: whole || len(joined) == 1}
	piece := new(Splitter).splitAlone(joined)
	term.addWords(joined, piece.Words)
	term.addSigns(joined, piece)
	lower(joined)
	term.parts = bytes.Fields(joined)
	return term, true
}

func (t *Term) addWords(text []byte, tokens []Token) {
	slices.SortFunc(tokens, func(a, b Token) int { return int(cmp.Or(a.start-b.start, a.end-b.end)) })
	for _, token := range tokens {
		before, cased, after := text[:token.start], text[token.start:token.end], text[token.end:]
		last, size := utf8.DecodeLastRune(cased)
		if size == len(cased) && unspaced(last) && meetsUnspaced(before, after) {
			continue
		}
		word := Word{Text: string(Fold(nil, string(shortened(cased)))), Open: len(after) == 0 && !t.whole && wordRune(last)}
		if starts := partStarts(nil, cased); len(starts) > 0 {
			from := 0
			for _, to := range append(starts, len(cased)) {
				word.Parts, from = append(word.Parts, strings.ToLower(string(shortened(cased[from:to])))), to
			}
		}
		t.Words = append(t.Words, word)
	}
}

// meetsUnspaced is true around a character that is in a word of two, which says more than it does alone.
func meetsUnspaced(before, after []byte) bool {
	last, _ := utf8.DecodeLastRune(before)
	next, _ := utf8.DecodeRune(after)
	return unspaced(last) || unspaced(next)
}

func (t *Term) addSigns(text []byte, piece *Piece) {
	t.Signs = piece.Signs
	if len(t.Words) == 0 {
		return
	}
	last := t.Words[len(t.Words)-1]
	if !last.Open || len(last.Text) >= pairedStart {
		return
	}
	// A last word that is so short may go on, and then gives other signs. Those that do not change with it are sure.
	longer := new(Splitter).splitAlone(append(slices.Clip(text), 'x')).Signs
	t.Signs = nil
	for _, sign := range piece.Signs {
		if slices.Contains(longer, sign) {
			t.Signs = append(t.Signs, sign)
		} else {
			t.LikelySigns = append(t.LikelySigns, sign)
		}
	}
}

// IsWord says whether the index alone can tell which texts hold the term.
func (t Term) IsWord() bool {
	return len(t.Words) == 1 && len(t.parts) == 1 && string(t.parts[0]) == t.Words[0].Text && len(t.parts[0]) < maxWord
}
