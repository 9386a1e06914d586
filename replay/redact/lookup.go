package redact

import (
	"math/bits"
	"strings"
)

// longestWord bounds the vocabulary's words.
const longestWord = 20

// wordList maps lower-case words to their senses.
type wordList struct {
	// A text has a word every few bytes, and a map would take most of a scan's time.
	keys   [8192]uint64
	senses [8192]sense
	// listed has a bit for a longer hash of each word. Most words are not listed, and it is small enough to stay at hand.
	listed [1024]uint64
}

// keyOf packs a word's letters, which tells apart all words of up to twelve.
func keyOf(word string) (key uint64) {
	for i := range len(word) {
		key = bits.RotateLeft64(key, 5) ^ uint64(word[i]&31)
	}
	return key
}

func spread(key uint64) uint64 { return key * 0x9e3779b97f4a7c15 >> 48 }

func (w *wordList) find(key uint64) sense {
	if bit := spread(key); w.listed[bit/64]&(1<<(bit%64)) == 0 {
		return 0
	}
	return w.senses[w.slot(key)]
}

func (w *wordList) slot(key uint64) int {
	at := int(spread(key) / 8)
	for w.keys[at] != key && w.keys[at] != 0 {
		at = (at + 1) % len(w.keys)
	}
	return at
}

func index(lists map[sense]string) *wordList {
	w := &wordList{}
	for s, list := range lists {
		for word := range strings.FieldsSeq(list) {
			at, bit := w.slot(keyOf(word)), spread(keyOf(word))
			w.listed[bit/64] |= 1 << (bit % 64)
			w.keys[at], w.senses[at] = keyOf(word), w.senses[at]|s
		}
	}
	return w
}

// senseOf looks up a word in any case.
func senseOf(word string) sense { return vocabulary.senseOf(word) }

func (w *wordList) senseOf(word string) sense {
	if len(word) > longestWord || !letters.all(word) {
		return 0
	}
	return w.find(keyOf(word))
}

func senseOfLetters(word string) sense {
	if len(word) > longestWord {
		return 0
	}
	return vocabulary.find(keyOf(word))
}

// wordEnd ends the word that starts at a letter, so that APIKeyName has three.
func wordEnd(text string, start int) int {
	capitals := uppers.end(text, start)
	if capitals-start > 1 && lowers.at(text, capitals) {
		return capitals - 1
	}
	return lowers.end(text, capitals)
}

// wordBefore is the word that ends at end, or one separator before it.
func wordBefore(text string, end int) string {
	if !letters.at(text, end-1) {
		end = max(0, end-1)
	}
	text = lastOf(text[:end], longestWord+1)
	start := lowers.start(text, len(text))
	if start == len(text) {
		return text[uppers.start(text, start):]
	}
	if uppers.at(text, start-1) {
		start--
	}
	return text[start:]
}

// firstWord splits a word off a name or a sentence. It is empty if there is none.
func firstWord(text string) (word, rest string) {
	start := letters.index(text)
	if start < 0 {
		return "", ""
	}
	end := wordEnd(text, start)
	return text[start:end], text[end:]
}

func sensesIn(text string) (all sense) {
	for word, rest := firstWord(text); word != ""; word, rest = firstWord(rest) {
		all |= senseOfLetters(word)
	}
	return all
}
