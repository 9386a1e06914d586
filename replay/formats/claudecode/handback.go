package claudecode

import (
	"regexp"
	"strings"

	"turnfold/replay"
)

// handBack matches a subagent's report. The harness indents it and any notes, and puts a warning above and the subagent's id below.
var handBack = regexp.MustCompile(`^(?:  .*\n)*\[Subagent hand-back\] .*\n((?:  .*(?:\n|$))*)(?:agentId: ([\w-]+) )?`)

// mayBeHandBack spares other output a search.
func mayBeHandBack(text string) bool {
	const notesAtMost = 4 << 10
	framed := strings.HasPrefix(text, "  ") || strings.HasPrefix(text, "[")
	return framed && strings.Contains(text[:min(len(text), notesAtMost)], "[Subagent hand-back] ")
}

// handedBack returns the report as the subagent wrote it, and any other text as it is.
func handedBack(text string, outcome *replay.Outcome) string {
	match := handBack.FindStringSubmatch(text)
	if match == nil || match[1] == "" {
		return text
	}
	if match[2] != "" {
		outcome.Subagent = subagentPrefix + match[2]
	}
	return strings.TrimSuffix(strings.ReplaceAll(match[1][len("  "):], "\n  ", "\n"), "\n")
}
