package redact

import (
	"slices"
	"strings"
)

// isDirective says whether a name starts a line of configuration, as in "requirepass …", and no sentence.
func isDirective(text string, n name) bool {
	before := lastOf(text[:n.start], 60)
	before = before[strings.LastIndexByte(before, '\n')+1:]
	before = strings.TrimRight(before[marginEnd(before):], " \t")
	afterSetter := slices.Contains(setters, before[strings.LastIndexByte(before, ' ')+1:])
	return before == "" && lowers[text[n.start]] || n.constant && (before == "" || afterSetter)
}

// marginEnd passes over what a diff, grep or a file viewer puts before a line, but not over a list's bullet.
func marginEnd(line string) int {
	if name := pathBytes.end(line, 0); byteAt(line, name) == ':' && strings.ContainsAny(line[:name], "./") {
		return lineContent(line, name)
	}
	if strings.HasPrefix(line[blanks.end(line, 0):], "- ") {
		return 0
	}
	return lineContent(line, 0)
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
	at, words, senses := end, 0, sense(0)
	for ; byteAt(text, at) == ' ' && lowers.at(text, at+1) && words < 24; words++ {
		next := lowers.end(upTo(text, at+16), at+1)
		if senses |= senseOf(text[at+1 : next]); senses&(filler|copula) != 0 {
			return end
		}
		at = next
	}
	// A wallet's twelve words may be any.
	if words < 3 || words < 11 && senses&notValue != 0 || !endsLine(text, at) {
		return end
	}
	return at
}

// isAppPassword knows the four groups of four letters that mail services give out.
func isAppPassword(text string) bool {
	return len(text) == 19 && lowers.count(text) == 16 && text[4] == ' ' && text[9] == ' ' && text[14] == ' '
}

// isInNetrc says whether a name follows "machine … login …" on its line.
func isInNetrc(text string, n name) bool {
	if !strings.Contains(lastOf(text[:n.start], 64), " login ") {
		return false
	}
	words := strings.Fields(lastOf(text[:n.start], 120))
	return len(words) >= 4 && words[len(words)-2] == "login" && strings.HasSuffix(words[len(words)-4], "machine")
}
