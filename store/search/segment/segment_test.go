package segment_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/store/search/segment"
	"turnfold/store/search/words"
)

type built struct {
	*segment.Head
	blocks [][]byte
}

// build takes each text's documents.
func build(t *testing.T, builder *segment.Builder, texts [][]string) built {
	t.Helper()
	builder.Start(len(texts), len(strings.Join(slices.Concat(texts...), " ")))
	for position, documents := range texts {
		builder.AddText(int64(position))
		for document, text := range documents {
			builder.AddDocument(document, []string{text})
		}
	}
	blocks := builder.Finish()
	head, err := segment.DecodeHead(blocks[0])
	if err != nil {
		t.Fatal(err)
	}
	return built{head, blocks}
}

func (b built) find(t *testing.T, lookup segment.Lookup) map[string][]int {
	found := map[string][]int{}
	for _, d := range b.Dictionaries {
		for block, end := d.Blocks(lookup); block < end; block++ {
			sound := lookup.Find(b.blocks[block], func(word []byte, postings segment.Postings) {
				found[string(word)] = slices.Compact(slices.AppendSeq(found[string(word)], postings.All))
			})
			if !sound {
				t.Fatalf("block %d is damaged", block)
			}
		}
	}
	return found
}

func randomWord(random *rand.Rand, letters, longest int) string {
	word := make([]byte, 1+random.IntN(longest))
	for i := range word {
		word[i] = byte('a' + random.IntN(letters))
	}
	return string(word)
}

func TestASegmentKnowsTheDocumentsOfEachWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var builder segment.Builder
	// The first has too many words for one dictionary, and the last as many texts as may be.
	for _, shape := range []struct{ texts, words, dictionaries int }{{1, 20_000, 2}, {1, 0, 1}, {40, 100, 1}, {segment.MostTexts, 1, 1}} {
		want, texts := map[string][]int{}, make([][]string, shape.texts)
		for document := range shape.texts * segment.Documents {
			list := make([]string, shape.words)
			for i := range list {
				list[i] = randomWord(random, 4, 20)
				want[list[i]] = slices.Compact(append(want[list[i]], document))
			}
			texts[document/segment.Documents] = append(texts[document/segment.Documents], strings.Join(list, " "))
		}
		s := build(t, &builder, texts)
		if len(s.Dictionaries) != shape.dictionaries {
			t.Errorf("%+v has %d dictionaries", shape, len(s.Dictionaries))
		}
		if !maps.EqualFunc(want, s.find(t, segment.Starting("")), slices.Equal) {
			t.Fatalf("%+v has other words or documents than it was given", shape)
		}
		for range 200 {
			word := randomWord(random, 4, 8)
			if diff := cmp.Diff(want[word], s.find(t, segment.Word(word))[word]); diff != "" {
				t.Fatalf("%+v, %s: %s", shape, word, diff)
			}
		}
		for range 5 {
			start, starting := randomWord(random, 4, 4), maps.Clone(want)
			maps.DeleteFunc(starting, func(word string, _ []int) bool { return !strings.HasPrefix(word, start) })
			if !maps.EqualFunc(starting, s.find(t, segment.Starting(start)), slices.Equal) {
				t.Fatalf("%+v has other words that start with %s", shape, start)
			}
		}
	}
}

func TestSignsRuleOutMostPhrasesAndNoneThatIsThere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const texts, pairs = 50, 1000
	phrase := func() string { return fmt.Sprintf("%04dword %04dword", random.IntN(10_000), random.IntN(10_000)) }
	var documents [][]string
	for range texts {
		var phrases []string
		for range pairs / 2 {
			phrases = append(phrases, phrase())
		}
		documents = append(documents, []string{strings.Join(phrases, "\n")})
	}
	s := build(t, new(segment.Builder), documents)
	mayHold := func(text int, phrase string) bool {
		term, _ := words.NewTerm(phrase, true)
		return s.Signs.MayHold(s.blocks[s.Signs.Block(term.Signs[0], text)], term.Signs[0], text)
	}
	passed := 0
	for text, document := range documents {
		for _, there := range strings.Split(document[0], "\n")[:40] {
			if !mayHold(text, there) {
				t.Fatalf("%q is ruled out for text %d", there, text)
			}
			if mayHold(text, phrase()) {
				passed++
			}
		}
	}
	if passed > 60 || 8*s.Signs.Slots > texts*pairs*3/2 {
		t.Errorf("%d of 2000 absent phrases pass a filter of %d bytes", passed, 8*s.Signs.Slots)
	}
}

func TestADamagedBlockIsRefusedOrMisreadButNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	s := build(t, new(segment.Builder), [][]string{{"alpha alphabet beta", "alpha gamma"}})
	refused := 0
	for range 2000 {
		block := slices.Clone(s.blocks[1])
		block[random.IntN(len(block))] = byte(random.IntN(256))
		if !segment.Starting("").Find(block, func(_ []byte, postings segment.Postings) { _ = slices.Collect(postings.All) }) {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
