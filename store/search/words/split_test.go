package words_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"turnfold/store/search/words"
)

var pieces = strings.Fields("the The of file TokenStore HTTPServer x c++ f# 1 404 é Straße 数据 库 соединение → ✅ . , ( ) => ` ** _ - / " +
	"aVeryLongIdentifierThatIsCutShortInTheIndex \x1b[31m")

func randomText(random *rand.Rand, length int) []string {
	var text []string
	for range length {
		text = append(text, pieces[random.IntN(len(pieces))], []string{"", " ", " ", "\n"}[random.IntN(4)])
	}
	return text
}

// split gives a text's words by their hashes, and its signs.
func split(t *testing.T, text string) (spelt map[uint64]string, signs map[uint64]bool) {
	spelt, signs = map[uint64]string{}, map[uint64]bool{}
	splitter := words.Splitter{Take: func(piece *words.Piece) {
		for prefix, tokens := range map[string][]words.Token{"": piece.Words, words.Inner: piece.Ends} {
			for _, token := range tokens {
				word := string(piece.AppendWord([]byte(prefix), token))
				if other, found := spelt[token.Hash]; found && other != word {
					t.Fatalf("%q and %q have one hash", word, other)
				}
				spelt[token.Hash] = word
			}
		}
		for _, sign := range piece.Signs {
			signs[sign] = true
		}
	}}
	splitter.Add(text)
	splitter.EndDocument()
	return spelt, signs
}

// The index may name a text that lacks a term, but must never rule out one that has it.
func TestTheIndexHasAllThatATextHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var folded words.Text
	held := 0
	for round := range 3000 {
		text := randomText(random, 30)
		whole := strings.Join(text, "")
		if round%3 == 0 {
			// It lies across the end of a piece.
			whole = strings.Repeat(" ", 16<<10-random.IntN(len(whole))) + whole
		}
		spelt, signs := split(t, whole)
		list := slices.Sorted(maps.Values(spelt))
		if len(slices.Compact(slices.Clone(list))) != len(list) {
			t.Fatalf("a word of %q has two hashes", text)
		}
		folded.Reset(whole)

		from := random.IntN(len(text) - 6)
		typed := []rune(strings.Join(text[from:from+1+random.IntN(6)], ""))
		term, ok := words.NewTerm(string(typed[:len(typed)-random.IntN(min(len(typed), 2)+1)]), random.IntN(2) == 0)
		if !ok || len(folded.Find(term, 1)) == 0 {
			continue
		}
		held++
		if slices.ContainsFunc(term.Signs, func(sign uint64) bool { return !signs[sign] }) {
			t.Fatalf("%q is ruled out for %q", text, string(typed))
		}
		for _, word := range term.Words {
			leadsToIt := func(known string) bool { return known == word.Text || word.Open && strings.HasPrefix(known, word.Text) }
			if !slices.ContainsFunc(list, leadsToIt) {
				t.Fatalf("%q is indexed as %q, without %+v", text, list, word)
			}
		}
	}
	if held < 1000 {
		t.Errorf("only %d texts held their term", held)
	}
}

func TestWordsOfTheIndex(t *testing.T) {
	for text, want := range map[string]string{
		"ReviewTokenStore":    "_store _tokenstore reviewtokenstore",
		"parseHTTPHeader":     "_header _httpheader parsehttpheader",
		"s3Client MAX_TRIES":  "_client max s3client tries",
		"aGVsbG8gd29ybGQhIQo": "agvsbg8gd29ybgqhiqo",
		"C++ abc++ F# x+y":    "abc c c++ f f# x y",
		"数据库 Привет→мир":      "мир привет 库 据 据库 数 数据",
	} {
		spelt, _ := split(t, text)
		if got := strings.Join(slices.Sorted(maps.Values(spelt)), " "); got != want {
			t.Errorf("%s is indexed as %q, want %q", text, got, want)
		}
	}
}

func TestARunWithNoPlaceToCutLosesNoWord(t *testing.T) {
	var run strings.Builder
	const count = 30_000
	for n := range count {
		fmt.Fprintf(&run, "w%d-", n)
	}
	spelt, _ := split(t, run.String())
	known := slices.Sorted(maps.Values(spelt))
	for n := range count {
		if _, found := slices.BinarySearch(known, fmt.Sprint("w", n)); !found {
			t.Fatalf("word %d is lost", n)
		}
	}
}
