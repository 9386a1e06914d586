package words

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Plain puts text on one line, with no escape sequence or control character
// that could act on a terminal.
func Plain(text string) string {
	var line strings.Builder
	afterSpace := false
	for _, r := range ansi.Strip(text) {
		isSpace := unicode.IsSpace(r)
		switch {
		case isSpace && !afterSpace:
			line.WriteByte(' ')
		case !isSpace && !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			line.WriteRune(r)
		}
		afterSpace = isSpace
	}
	return line.String()
}
