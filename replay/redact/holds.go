package redact

import (
	"context"
	"strings"
)

// HoldsAny returns a test of whether a name has one of the words to hide, for names that are in no session's text.
func HoldsAny(hide []string) func(name string) bool {
	var words wordMatcher
	for _, word := range hide {
		if word = strings.TrimSpace(word); word != "" {
			words.add(word, 0)
		}
	}
	return func(name string) bool { return len(words.match(cancelCheckOf(context.Background()), nil, name)) > 0 }
}
