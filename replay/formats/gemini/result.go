package gemini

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

var (
	spillNotice   = regexp.MustCompile(`^Output too large\. Showing [^\n]* For full output see: ([^\n]+)\n`)
	subagentEnded = regexp.MustCompile(`^Subagent '[^'\n]*' finished\.\nTermination Reason: (\w+)\nResult:\n`)
)

func (s *step) result(c *call, tool *replay.Tool) replay.Event {
	content := splitParts(c.result)
	outcome := replay.Outcome{Failed: c.status == "error" || c.status == "cancelled", Subagent: c.subagent}
	var texts []string
	for _, response := range content.responses {
		for key, value := range reader.Members(reader.Member(response, "response").Raw) {
			outcome.Failed = outcome.Failed || key == "error"
			texts = append(texts, trusted(s.wholeOutput(value.Parse().String())))
		}
	}
	text := cmp.Or(strings.Join(append(texts, content.texts...), "\n"), c.display.Text())
	switch {
	case c.status == "cancelled":
		outcome.Denied = strings.Contains(text, "User denied") || strings.Contains(text, "User did not allow")
	case c.name == shellTool:
		text = shellOutput(text, &outcome)
	case tool.Kind == replay.ToolSubagent:
		text = subagentReport(text, &outcome)
	case tool.Kind == replay.ToolEdit && c.display != "":
		if patch := reader.Hunks(reader.Member(c.display.Parse(), "fileDiff").Str); patch != "" {
			outcome.Diffs = []replay.Diff{{Path: tool.Target, Patch: patch}}
			// What follows repeats the file around the edit.
			text, _, _ = strings.Cut(text, " Here is the updated code:")
		}
	case tool.Kind == replay.ToolQuestion && strings.HasPrefix(text, `{"answers":`):
		for i, question := range tool.Questions {
			if given := gjson.Get(text, "answers."+strconv.Itoa(i)); given.Exists() {
				outcome.Answers = append(outcome.Answers, replay.Answer{Question: question.Text, Text: given.String()})
			}
		}
		text = ""
	case tool.Kind == replay.ToolPlan && reader.StartsWithAny(text, []string{"Plan rejected", "User cancelled the plan"}):
		// All but the first line is an instruction to the model.
		text, _, _ = strings.Cut(text, "\n")
		outcome.Denied = true
	}
	return replay.Event{Kind: replay.Result, ID: c.id, Text: text, Images: content.images, Outcome: reader.Notable(outcome)}
}

// wholeOutput reads what a preview was cut from. The preview itself marks its gap.
func (s *step) wholeOutput(text string) string {
	notice := spillNotice.FindStringSubmatch(text)
	if notice == nil {
		return text
	}
	if project := s.projectFolder(); project != "" {
		if spilled, found := s.out.Spilled(s.Head, filepath.Join(project, "tool-outputs"), notice[1]); found {
			return spilled
		}
	}
	return text[len(notice[0]):]
}

func subagentReport(text string, outcome *replay.Outcome) string {
	header := subagentEnded.FindStringSubmatch(text)
	if header == nil {
		return text
	}
	outcome.Failed = outcome.Failed || header[1] != "GOAL"
	return text[len(header[0]):]
}

// trusted takes off the warning that output is wrapped in for the model.
func trusted(text string) string {
	if !strings.HasPrefix(text, "<untrusted_context>") {
		return text
	}
	inner, _ := reader.Tagged(text, "untrusted_context")
	return strings.Trim(inner, "\n")
}

// shellOutput reads the labelled lines that surround a command's output.
func shellOutput(report string, outcome *replay.Outcome) string {
	outcome.Background = strings.HasPrefix(report, "Command moved to background")
	_, output, labelled := strings.Cut(report, "Output: ")
	if !labelled || !reader.StartsWithAny(report, []string{"Output: ", "Command: "}) {
		return report
	}
	var signal string
	// Each label comes at most once, in this order from the end.
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"} {
		before, last := reader.LastLine(output)
		value, found := strings.CutPrefix(last, label)
		if !found {
			continue
		}
		output = before
		if exit := reader.Exit(value); exit != nil && label == "Exit Code: " {
			outcome.Failed, outcome.ExitCode = true, exit.ExitCode
		} else if label == "Signal: " && value != "(none)" && value != "0" {
			outcome.Failed, signal = true, "\n"+last
		}
	}
	if output == "(empty)" {
		output = ""
	}
	return output + signal
}
