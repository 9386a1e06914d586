package replay

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const labelLength = 120

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// Label is the start of text, on one line.
func Label(text string) string {
	var label strings.Builder
	length := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		if length > 0 {
			word = " " + word[:min(len(word), 4*labelLength)]
		}
		for _, r := range word {
			if length++; length > labelLength {
				return strings.TrimRight(label.String(), " ") + "…"
			}
			label.WriteRune(r)
		}
	}
	return label.String()
}

// commandName is the first word after a leading slash, or "" if text is no command.
func commandName(text string) string {
	name, slashed := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !slashed {
		return ""
	}
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		return name[:end]
	}
	return name
}

// RuneStart moves a position into text, and back to the start of its character.
func RuneStart(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
