package views

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

var plainFolder = regexp.MustCompile(`^/[\pL\pM\pN_@+=:,./ ()-]*$`)

// ShellCommand writes a command that runs in dir, quoted for pasting into a shell.
// It is "" if there is no command, or none that is safe to paste.
func ShellCommand(dir string, command []string) string {
	if len(command) == 0 || slices.ContainsFunc(command, unsafeToPaste) {
		return ""
	}
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = shellQuote(word)
	}
	return when(strings.HasPrefix(dir, "/") && !unsafeToPaste(dir), "cd "+shellQuote(dir)+" && ") + strings.Join(words, " ")
}

// ShellCommandOn is ShellCommand on the machine where login runs a line of shell.
// A nil login is this machine, and an empty one leads nowhere.
func ShellCommandOn(login []string, dir string, command []string) string {
	if login == nil {
		return ShellCommand(dir, command)
	}
	// The id and the folder are the other machine's words and have several shells to pass, so they may hold nothing that any acts on.
	needsQuotes := func(word string) bool { return !plainWord.MatchString(word) }
	if len(login) == 0 || len(command) == 0 || slices.ContainsFunc(command, needsQuotes) {
		return ""
	}
	// Only the user's own interactive shell has the PATH that their agents are on.
	line := `exec "$SHELL" -lic "` + strings.Join(command, " ") + `"`
	if login[len(login)-1] == "-c" {
		line = strings.Replace(line, "$SHELL", "${SHELL:-sh}", 1)
	}
	if plainFolder.MatchString(dir) {
		line = `cd "` + dir + `" && ` + line
	}
	return ShellCommand("", append(slices.Clone(login), line))
}

// unsafeToPaste is because Windows shells quote differently, and fish lets a backslash escape a quote.
func unsafeToPaste(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
}

func shellQuote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
