package codex

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// No flag marks a failure, so these openings of an output have to.
var (
	denials = []string{
		"exec command rejected by user", "patch rejected by user", "patch rejected:", "rejected by user",
		"user rejected MCP tool call", "user cancelled MCP tool call", "This action was rejected", "approval policy is ",
	}
	failures = []string{
		"apply_patch verification failed", "failed to parse function arguments", "failed in sandbox", "execution error:",
		"exec_command failed", "write_stdin failed", "unsupported call:", "unsupported custom tool call:", "tool call error:",
		"aborted by user", "unable to locate image",
	}
	reportOpenings = []string{"Exit code: ", "Chunk ID: ", "Command: ", "Wall time", "Script "}
)

// ResultEvent converts a tool's output: plain text, JSON inside a string, or a list of parts.
func ResultEvent(callID string, output gjson.Result) replay.Event {
	event := replay.Event{Kind: replay.Result, ID: callID, Text: output.Str}
	var outcome replay.Outcome
	switch {
	case output.IsArray():
		var texts []string
		texts, event.Images = partsOf(output)
		var printed replay.Outcome
		for i := range texts {
			if i > 0 {
				texts[i-1], texts[i] = strings.TrimSuffix(texts[i-1], "\n"), plainPart(texts[i], &printed)
			}
		}
		event.Text, outcome = readReport(strings.Join(texts, "\n"))
		printed.Background = printed.Background || outcome.Background
		merge(&outcome, &printed)
	case output.IsObject():
		event.Text, outcome = readReport(output.Get("content").String())
		outcome.Failed = outcome.Failed || output.Get("success").Type == gjson.False
	case strings.HasPrefix(output.Str, `{"output":`):
		fields := reader.Split(gjson.Parse(output.Str))
		if metadata := fields.Get("metadata"); metadata.Exists() {
			event.Text, outcome = fields.Text("output"), statusOf(reader.Split(metadata))
		}
	default:
		event.Text, outcome = readReport(output.Str)
	}
	event.Outcome = reader.Notable(outcome)
	return event
}

// readReport takes off the header that Codex puts before a command's output.
// Only the header can say that it failed: the output may quote anything.
func readReport(text string) (output string, outcome replay.Outcome) {
	header := ""
	if reader.StartsWithAny(text, reportOpenings) {
		before, after, found := strings.Cut(text, "\nOutput:")
		switch {
		case found:
			header, text = before, strings.TrimPrefix(after, "\n")
		case strings.Contains(text, "\nProcess exited with code "):
			header, text = text, ""
		default:
			outcome.Failed = strings.HasPrefix(text, "Wall time") && strings.HasSuffix(text, "\naborted by user")
			return text, outcome
		}
	}
	if header == "" {
		outcome.Denied = reader.StartsWithAny(text, denials)
		outcome.Failed = outcome.Denied || reader.StartsWithAny(text, failures) || text == "aborted"
	}
	for line := range strings.SplitSeq(header, "\n") {
		switch {
		case strings.HasPrefix(line, "Exit code: "), strings.HasPrefix(line, "Process exited with code "):
			outcome.ExitCode, _ = strconv.Atoi(line[strings.LastIndexByte(line, ' ')+1:])
			outcome.Failed = outcome.ExitCode != 0
		case strings.HasPrefix(line, "Process running with "), strings.HasPrefix(line, "Script running with "):
			outcome.Background, outcome.Job = true, line[strings.LastIndexByte(line, ' ')+1:]
		case line == "Script failed":
			outcome.Failed = true
		}
	}
	return text, outcome
}
