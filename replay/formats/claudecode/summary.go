package claudecode

import (
	"strings"

	"turnfold/replay/formats/reader"
)

// SummaryPreamble starts the message that stands for a compacted history.
const SummaryPreamble = "This session is being continued from a previous conversation"

// summaryTrailers start the lines after a summary that tell the model how to go on.
var summaryTrailers = []string{
	"If you need specific details from before compaction", "The messages after this summary are", "Recent messages are preserved verbatim",
	"Please continue the conversation from where we left", "Continue the conversation from where it left",
}

// Summary returns a compaction's summary without what the harness puts round it for the model.
func Summary(text string) string {
	if strings.HasPrefix(text, SummaryPreamble) {
		if _, rest, found := strings.Cut(text, "\n"); found {
			text = rest
		}
	}
	text = strings.TrimPrefix(strings.TrimSpace(reader.Unwrap(text, contextTags...)), "Summary:\n")
	for {
		before, last := reader.LastLine(text)
		if !reader.StartsWithAny(last, summaryTrailers) {
			return strings.TrimSpace(text)
		}
		text = before
	}
}
