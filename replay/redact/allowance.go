package redact

import "unicode/utf8"

// allowance is how many more bytes the search of a text may compare. A secret that repeats itself, in a text that
// does the same, matches a long way at every byte. To stay linear the search then gives up, and hides the rest.
type allowance int

// allowanceFor is more than any text needs in which the starts of secrets do not overlap.
func allowanceFor(text string) allowance { return allowance(6*len(text) + 1024) }

func (a *allowance) spend(bytes int) { *a -= allowance(bytes) }

// restOf covers a text from the character at a position to its end.
func restOf(text string, at int) span {
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return span{start: at, end: len(text), subject: restSubject}
}
