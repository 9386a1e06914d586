package reader

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Tagged returns what the first <tag> in text encloses. A missing closing tag
// stands at the end of the text.
func Tagged(text, tag string) (string, bool) {
	_, inner, found := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return inner, found
}

// Unwrap removes the given elements from both ends of text. Those in the middle
// stay, since there a person is talking about them.
func Unwrap(text string, tags ...string) string {
	for changed := true; changed; {
		changed = false
		for _, tag := range tags {
			trimmed := strings.TrimSpace(text)
			if !strings.HasPrefix(trimmed, "<") && !strings.HasSuffix(trimmed, ">") {
				return text
			}
			opening, closing := "<"+tag+">", "</"+tag+">"
			if strings.HasPrefix(trimmed, opening) {
				if _, rest, closed := strings.Cut(trimmed, closing); closed {
					text, changed = strings.TrimLeft(rest, " \r\n"), true
				}
			} else if strings.HasSuffix(trimmed, closing) {
				if start := strings.LastIndex(text, opening); start >= 0 {
					text, changed = strings.TrimRight(text[:start], " \r\n"), true
				}
			}
		}
	}
	return text
}

// StartsWithAny says whether text has one of the prefixes.
func StartsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// LastLine splits off the line where harnesses report how a command ended.
func LastLine(text string) (before, last string) {
	text = strings.TrimRight(text, "\r\n")
	at := strings.LastIndexByte(text, '\n')
	return text[:max(at, 0)], text[at+1:]
}

// ValidText replaces what is not UTF-8. Checking first is several times faster than the repair.
func ValidText(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}
