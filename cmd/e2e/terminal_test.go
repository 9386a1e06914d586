//go:build unix

package e2e

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"turnfold/replay/formats/sample"
)

func TestCommandsPrintNoControlCharacters(t *testing.T) {
	t.Parallel()
	const controls = "\x1b[31m\x1b]0;title\x07\u009b2J\r\b\x7f\u202e"
	const word = "word " + controls + " end"
	w := newWorld(t)
	chat := sample.NewChat("s"+controls, longAgo).Title(word)
	chat.Dir, chat.Branch, chat.Model = "/"+word, word, word
	chat.User(word).Think(word).Bash(word, word).Tool(word, sample.Object{word: word}, word).
		Edit(word, 1, "+"+word).Ask(word, word, word).Answer(word)
	chat.Raw(sample.Object{"type": word})
	chat.Lines = append(chat.Lines, "{damaged "+word)
	w.write(chat)
	notes := w.writeFile(word+".json", word)

	check := func(command string, args ...string) string {
		stdout, stderr, _ := w.run(append(strings.Fields(command), args...)...)
		printed := stdout + stderr
		at := strings.IndexFunc(printed, func(r rune) bool {
			return unicode.IsControl(r) && r != '\n' && r != '\t' || r == utf8.RuneError
		})
		if at >= 0 || printed == "" {
			t.Errorf("%s prints %q", command, printed[max(at-40, 0):min(at+20, len(printed))])
		}
		return stdout
	}
	link := check("share s --yes --content all")
	for _, command := range []string{
		"index", "list", "list --json", "search word", "search word --json", "usage", "usage --json", "shares", "shares --json",
		"export s --format md", "export s --format json", "export s --format html",
	} {
		check(command)
	}
	check("export", notes)
	check("export", word)
	check("list", "--"+word)
	check("help", word)
	check("publishers add", word)
	check("publishers")
	check("shares update --yes", link)
	check("revoke", link)
	check("forget s")
}
