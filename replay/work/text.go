package work

import (
	"iter"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const maxName = 200

type set map[string]bool

func setOf(words string) set {
	members := set{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// lines yields the lines of output as a terminal would show them, trimmed, and none that is blank.
func lines(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		styled := strings.ContainsRune(output, '\x1b')
		for line := range strings.Lines(output) {
			if styled {
				line = ansi.Strip(line)
			}
			line = strings.TrimSpace(line)
			if strings.IndexByte(line, '\r') >= 0 {
				line = strings.TrimSpace(line[strings.LastIndexByte(line, '\r'):])
			}
			if line != "" && !yield(line) {
				return
			}
		}
	}
}

// tail is the whole lines among the last size bytes.
func tail(text string, size int) string {
	if len(text) <= size {
		return text
	}
	_, rest, _ := strings.Cut(text[len(text)-size:], "\n")
	return rest
}

// shorten copies a name, so that it keeps no transcript in memory.
func shorten(name string) string { return cutTo(name, maxName) }

func cutTo(name string, limit int) string {
	if len(name) > limit {
		return strings.ToValidUTF8(name[:limit], "") + "…"
	}
	return strings.Clone(name)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
