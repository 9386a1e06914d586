package redact

import (
	"slices"
	"strings"
)

// isDirective says whether a name starts a line of configuration, as in "requirepass …", and no sentence.
func isDirective(text string, n name) bool {
	before := strings.TrimRight(lastOf(text[:n.start], 40), " \t")
	first := before == "" || strings.HasSuffix(before, "\n")
	afterSetter := slices.Contains(setters, before[strings.LastIndexAny(before, " \n")+1:])
	return first && lowers[text[n.start]] || n.constant && (first || afterSetter)
}

var setters = []string{"ENV", "SetEnv", "setenv", "setx", "set", "-x", "-gx", "-Ux", "#define"}

// isRareWord says whether a plain word is long, and none that goes with a label in code or prose.
func isRareWord(word string) bool {
	return len(word) >= 8 && lowers.all(word) && !isPredicate(word) && !isPredicate(strings.TrimSuffix(word, "s"))
}

// isPredicate says whether a word is likelier to describe a password than to be one.
func isPredicate(word string) bool {
	if senseOf(word) != 0 {
		return true
	}
	for _, ending := range [...]string{"ed", "ing", "ly", "able", "ible", "ive", "tion", "less", "ous", "ent", "ant"} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// phraseEnd extends a value over a pass phrase, or an app password in groups, that fills the rest of its line.
func phraseEnd(text string, end int) int {
	at, words := end, 0
	for ; byteAt(text, at) == ' ' && lowers.at(text, at+1) && words < 24; words++ {
		next := lowers.end(upTo(text, at+16), at+1)
		if senseOf(text[at+1:next])&(filler|notValue|copula) != 0 {
			return end
		}
		at = next
	}
	if words < 3 || !endsLine(text, at) {
		return end
	}
	return at
}
