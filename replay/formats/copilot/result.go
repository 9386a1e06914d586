package copilot

import (
	"cmp"
	"regexp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var (
	spillNotice = regexp.MustCompile(`^Output too large to read at once \([^)\n]*\)\. Saved to: ([^\n]+)`)
	spillNames  = regexp.MustCompile(`^\d+-copilot-tool-output-[\w-]+\.txt$`)
)

func (s *step) result(id string) {
	call, result := s.Calls[id], reader.Split(s.data.Get("result"))
	delete(s.Calls, id)
	event := replay.Event{Kind: replay.Result, ID: id, Text: result.Text("content")}
	for _, binary := range result.Get("binaryResultsForLlm").Array() {
		if binary.Get("type").Str == "image" {
			event.Images = reader.AppendImage(event.Images, binary.Get("data").Str)
		}
	}
	switch failure := s.data.Get("error"); {
	case s.data.Get("success").Raw == "false":
		code := failure.Get("code").Str
		event.Text = cmp.Or(failure.Get("message").Str, failure.Str, event.Text)
		event.Outcome = &replay.Outcome{Failed: true, Denied: code == "denied" || code == "rejected"}
	case call.Kind == replay.ToolRun, call.Name == "read_bash":
		event.Text, event.Outcome = shellOutput(event.Text)
		event.Outcome = cmp.Or(event.Outcome, reader.Exit(s.data.Get("shellExecution").Get("exitCode").Raw))
	case call.Kind == replay.ToolEdit:
		// It is git's diff, and is taken only if it is of one file.
		if diff := result.Text("detailedContent"); strings.Count("\n"+diff, "\ndiff --git ") <= 1 {
			event.Outcome = reader.Patched(call.Subject, diff)
		}
	case call.Kind == replay.ToolQuestion:
		answer := strings.TrimPrefix(strings.TrimPrefix(event.Text, "User selected: "), "User responded: ")
		event.Text, event.Outcome = "", &replay.Outcome{Answers: []replay.Answer{{Question: call.Subject, Text: answer}}}
	case call.Name == finishingTool:
		event.Text = ""
	}
	if notice := spillNotice.FindStringSubmatch(event.Text); notice != nil {
		spilled, _ := s.out.SpilledToTemp(&s.Head, strings.TrimSpace(notice[1]), spillNames)
		event.Text = cmp.Or(spilled, event.Text)
	}
	if call.ByUser {
		event.Kind = replay.Output
	}
	s.emit(event)
}

// shellOutput reads the line in angle brackets that ends a command's output.
func shellOutput(report string) (string, *replay.Outcome) {
	output, last := reader.LastLine(report)
	status, bracketed := strings.CutSuffix(last, ">")
	if !bracketed || !strings.HasPrefix(status, "<") {
		return report, nil
	}
	if _, code, exited := strings.Cut(status, " with exit code "); exited {
		return output, reader.Exit(code)
	}
	if strings.Contains(status, "background") || strings.Contains(status, "still running") {
		return report, &replay.Outcome{Background: true}
	}
	return report, nil
}
