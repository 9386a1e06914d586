package reader

import (
	"regexp"
	"strings"

	"turnfold/replay"
)

// titleSource is more of a reply than a title can show, in bytes.
const titleSource = 2 << 10

// Underscores are left alone, since in an agent's reply they are nearly always part of a name.
var (
	lineMarks   = regexp.MustCompile("(?m)^[ \t]*(?:```.*|[-*=]{3,}$|(?:(?:#{1,6}|[-*+>]|\\d+\\.) +)+)")
	inlineMarks = []*regexp.Regexp{
		regexp.MustCompile(`!?\[([^\]\n]*)\]\([^)\s]*\)`),
		regexp.MustCompile(`\B\*\*([^\s/*](?:.*?\S)??)\*\*\B`),
		regexp.MustCompile(`\B\*(\pL(?:[^*\n]*[^\s*/])?)\*\B`),
		regexp.MustCompile(`~~(.+?)~~`),
		regexp.MustCompile("`+([^`\n]+)`+"),
	}
)

// ReplyTitle titles a session that has no prompt after a reply, without its Markdown marks.
func ReplyTitle(reply string) replay.Facts {
	text := lineMarks.ReplaceAllString(strings.ToValidUTF8(reply[:min(len(reply), titleSource)], ""), "")
	for _, marks := range inlineMarks {
		text = marks.ReplaceAllString(text, "$1")
	}
	return replay.Facts{Title: replay.Label(text), TitleRank: replay.TitleSummarised}
}
