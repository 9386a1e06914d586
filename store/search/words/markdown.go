package words

import (
	"regexp"
	"strings"
)

var (
	// lineMarks start a line of Markdown: a fence, a rule, a table's ruler, or a heading, quote or list item.
	lineMarks = regexp.MustCompile("^\\s*(?:(?:```|~~~).*$|[-|: *_]{3,}$|(?:(?:#{1,6}|>|[-*+]|\\[[ x]\\])\\s+)+)")
	link      = regexp.MustCompile(`!?\[([^\[\]]*)\]\([^()\s]*\)`)
	emphasis  = regexp.MustCompile(`(^|[\s("])[*_]([^\s*_](?:[^*_]*[^\s*_])?)[*_]($|[\s.,;:!?)"])`)
)

// Unmarked gives Markdown as a page shows it. Parsing it would be exact, but takes quadratic time on some input.
func Unmarked(markdown string) string {
	var shown strings.Builder
	inCode := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimRight(line, "\r\n")
		isFence := strings.HasPrefix(strings.TrimSpace(line), "```")
		if inCode = inCode != isFence; inCode && !isFence {
			shown.WriteString(line)
		} else {
			unmarkLine(&shown, line)
		}
		shown.WriteByte('\n')
	}
	return strings.TrimSuffix(shown.String(), "\n")
}

func unmarkLine(shown *strings.Builder, line string) {
	// A regular expression takes longer to start than most lines do to copy.
	if line != "" && lowered[line[0]] == 0 {
		line = line[len(lineMarks.FindString(line)):]
	}
	if strings.Contains(line, "](") {
		line = link.ReplaceAllString(line, "$1")
	}
	isRow := strings.HasPrefix(line, "|")
	for i, piece := range strings.Split(line, "`") {
		if isCode := i%2 == 1; !isCode {
			piece = strings.ReplaceAll(strings.ReplaceAll(piece, "**", ""), "~~", "")
			if strings.ContainsAny(piece, "*_") {
				piece = emphasis.ReplaceAllString(piece, "$1$2$3")
			}
			if isRow {
				piece = strings.ReplaceAll(piece, "|", " ")
			}
		}
		shown.WriteString(piece)
	}
}
