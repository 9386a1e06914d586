package claudecode

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var denials = []string{
	"The user doesn't want to proceed", "The user doesn't want to take this action", "Claude requested permissions to",
	"This command requires approval", "Permission to use ", "Permission for this ", "[Request interrupted by user",
}

var (
	exitCode        = regexp.MustCompile(`^Exit code (\d+)\n?`)
	denialReason    = regexp.MustCompile(`(?s)(?:reason for the rejection:|the user said:)\s*(.*?)(?:\n\nNote: .*)?$`)
	subagentTrailer = regexp.MustCompile(`^agentId: ([\w-]+) `)
	spilledPath     = regexp.MustCompile(`saved to: .*[/\\]([^/\\\n]+)\n`)
	shellReport     = regexp.MustCompile(`^<status>(running|completed|failed|killed)</status>\n\n`)
	reportOpening   = regexp.MustCompile(`(?m)^<(\w+)>(\n?)`)
	reportClosing   = regexp.MustCompile(`(?m)</\w+>$\n?`)
)

// CutResults visits the tool results in a user's message, and returns its other blocks.
func CutResults(message gjson.Result, visit func(reader.Block)) (rest []reader.Block, hasResult bool) {
	for _, block := range reader.Blocks(reader.Member(message, "content")) {
		if block.Type == "tool_result" {
			hasResult = true
			visit(block)
		} else if !hasResult || block.Text != "Tool loaded." {
			rest = append(rest, block)
		}
	}
	return rest, hasResult
}

// ResultEvent converts a tool_result block and the structured result beside it.
// Output that was spilled to a file is asked of outputFile, unless that is nil.
func ResultEvent(block reader.Block, structured gjson.Result, outputFile func(name string) (string, bool)) replay.Event {
	event := replay.Event{Kind: replay.Result, ID: block.ID}
	outcome := replay.Outcome{Failed: block.IsError}
	var parts []string
	for _, part := range reader.Blocks(block.Content) {
		switch {
		case part.Type == "image":
			event.Images = reader.AppendImage(event.Images, part.Data.Text())
		case strings.HasPrefix(part.Text, "agentId: ") && subagentTrailer.MatchString(part.Text):
			outcome.Subagent = subagentPrefix + subagentTrailer.FindStringSubmatch(part.Text)[1]
		case mayBeHandBack(part.Text):
			parts = append(parts, handedBack(part.Text, &outcome))
		default:
			parts = append(parts, cmp.Or(part.Text, part.Name))
		}
	}
	event.Text = spilled(plainOutput(strings.Join(parts, "\n"), block.IsError), outputFile)
	if block.IsError {
		event.Text = explainFailure(event.Text, &outcome)
	} else if structured.IsObject() {
		event.Text = readStructured(structured, event.Text, &outcome)
	}
	event.Outcome = reader.Notable(outcome)
	return event
}

// plainOutput takes off what the harness wraps output in for the model. A command may print the same tags.
func plainOutput(text string, failed bool) string {
	text = reader.Unwrap(text, "system-reminder")
	switch starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }; {
	case failed && starts("<tool_use_error>"):
		text, _ = reader.Tagged(text, "tool_use_error")
	case starts("<status>") && shellReport.MatchString(text), starts("<retrieval_status>"):
		text = reportOpening.ReplaceAllString(reportClosing.ReplaceAllString(text, ""), "$1: $2")
	case failed && strings.HasSuffix(text, "</error>"):
		if at := strings.LastIndex(text, "<error>"); at >= 0 {
			text = text[:at] + strings.TrimSuffix(text[at+len("<error>"):], "</error>")
		}
	}
	return text
}

// spilled swaps a preview for the whole output. Only the path's last element is
// used, so that a transcript cannot name a file outside its own folder.
func spilled(text string, outputFile func(name string) (string, bool)) string {
	if !strings.HasPrefix(text, "<persisted-output>") {
		return text
	}
	preview, _ := reader.Tagged(text, "persisted-output")
	if match := spilledPath.FindStringSubmatch(preview); match != nil && outputFile != nil {
		if whole, found := outputFile(strings.TrimSpace(match[1])); found {
			return whole
		}
	}
	return strings.TrimSpace(preview)
}

func (s *step) outputFile(name string) (string, bool) {
	return s.out.SideFile(&s.thread.Head, sessionFolder(s.file.path), filepath.Join(outputFolder, name))
}

func explainFailure(text string, outcome *replay.Outcome) string {
	if match := exitCode.FindStringSubmatch(text); match != nil {
		outcome.ExitCode, _ = strconv.Atoi(match[1])
		return text[len(match[0]):]
	}
	outcome.Denied = reader.StartsWithAny(text, denials)
	if !strings.HasPrefix(text, "The user doesn't want") {
		return text
	}
	// All but the user's own reason is an instruction to the model.
	if match := denialReason.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// readStructured copies what it takes, since structured may be borrowed.
func readStructured(structured gjson.Result, text string, outcome *replay.Outcome) string {
	var path string
	var hunks gjson.Result
	var texts sourceTexts
	for key, value := range reader.Members(structured.Raw) {
		switch key {
		case "filePath":
			path = copyText(value)
		case "structuredPatch":
			hunks = value.Parse()
		case "originalFile", "originalFileContents", "oldString", "newString", "content", "edits":
			texts = append(texts, string(value))
		case "agentId":
			outcome.Subagent = subagentPrefix + value.Text()
		case "backgroundTaskId":
			outcome.Background = true
		case "status":
			if status := value.Text(); status == "async_launched" || status == "teammate_spawned" {
				outcome.Background = true
			}
		case "answers":
			for question, answer := range gjson.Parse(strings.Clone(string(value))).ForEach {
				outcome.Answers = append(outcome.Answers, replay.Answer{Question: question.Str, Text: answer.String()})
			}
		}
	}
	if len(hunks.Raw) > len("[]") && hunks.IsArray() {
		outcome.Diffs = []replay.Diff{{Path: path, Patch: unifiedPatch(hunks, texts)}}
		// What follows the first line repeats the file around the edit.
		text, _, _ = strings.Cut(text, " Here's the result of running")
	}
	if outcome.Background && outcome.Subagent != "" {
		return ""
	}
	return text
}
