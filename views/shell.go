package views

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// ShellCommand writes a command that runs in dir, quoted for pasting into a shell.
// It is "" if there is no command, or none that is safe to paste.
func ShellCommand(dir string, command []string) string {
	// Windows shells quote differently, and fish lets a backslash escape a quote.
	unsafe := func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	}
	if len(command) == 0 || slices.ContainsFunc(command, unsafe) {
		return ""
	}
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = shellQuote(word)
	}
	return when(strings.HasPrefix(dir, "/") && !unsafe(dir), "cd "+shellQuote(dir)+" && ") + strings.Join(words, " ")
}

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
