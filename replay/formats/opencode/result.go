package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	rejected  = "The user rejected permission"
	dismissed = "The user dismissed this question"
	declined  = "The user declined this tool call"
	ruledOut  = "The user has specified a rule"
	feedback  = "with the following feedback: "
)

// stopsTurn says whether a call's error is a refusal after which OpenCode waits for the user.
func stopsTurn(failure string) bool {
	return strings.Contains(failure, rejected) && !strings.Contains(failure, feedback) || strings.Contains(failure, dismissed)
}

// callState is how a call stands, in either version.
type callState struct {
	status, output, failure string
	input, metadata         gjson.Result
	images                  []replay.Image
	startedAt, endedAt      int64
}

func stateV1(value gjson.Result) callState {
	state := reader.Split(value)
	c := callState{
		status: state.Get("status").Str, output: state.Get("output").Str, failure: state.Get("error").Str,
		input: state.Get("input"), metadata: state.Get("metadata"),
		startedAt: reader.Time(state.Get("time").Get("start")), endedAt: reader.Time(state.Get("time").Get("end")),
	}
	for _, file := range state.Get("attachments").Array() {
		c.images = appendImage(c.images, file)
	}
	return c
}

// resultOf converts the state of a call that has returned, and completes the call from it.
func (s *session) resultOf(call *replay.Tool, state callState) (result replay.Event, returned bool) {
	if state.status != "completed" && state.status != "error" {
		return result, false
	}
	metadata := state.metadata
	// A call that OpenCode could not parse, and a command that failed, both count as completed.
	outcome := &replay.Outcome{Failed: state.status == "error" || call.Name == "invalid", Background: metadata.Get("status").Str == "running"}
	result = replay.Event{Kind: replay.Result, At: state.endedAt, Text: s.wholeOutput(state), Images: state.images, Outcome: outcome}
	switch call.Kind {
	case replay.ToolRun:
		outcome.ExitCode = int(metadata.Get("exit").Int())
		// A command that was killed has a null exit code.
		outcome.Failed = outcome.Failed || outcome.ExitCode != 0 || metadata.Get("exit").Raw == "null"
		result.Text = plainRemarks(cmp.Or(result.Text, metadata.Get("output").Str))
	case replay.ToolRead:
		result.Text = within(result.Text, "content", "entries", "file")
	case replay.ToolEdit:
		outcome.Diffs = appliedDiffs(call, metadata)
	case replay.ToolSubagent:
		outcome.Subagent = reader.First(metadata, "sessionId", "sessionID")
		outcome.Background = outcome.Background || metadata.Get("background").Bool()
		result.Text, _, _ = strings.Cut(within(enclosed(result.Text, "subagent"), "task_result"), "\n\n<task_metadata>")
	case replay.ToolTodo:
		if len(call.Todos) > 0 {
			result.Text = "" // the list again, as JSON
		}
	case replay.ToolQuestion:
		result.Text, outcome.Answers = "", answers(call.Questions, metadata.Get("answers").Array())
	default:
	}
	if failure := state.failure; failure != "" {
		refusals := []string{rejected, dismissed, declined, ruledOut}
		outcome.Denied = slices.ContainsFunc(refusals, func(refusal string) bool { return strings.Contains(failure, refusal) })
		if _, reason, given := strings.Cut(failure, feedback); given && outcome.Denied {
			failure = reason
		}
		result.Text = strings.TrimSpace(result.Text + "\n\n" + failure)
	}
	return result, true
}

// plainRemarks takes the tags off what OpenCode adds after a command's output, such as why it was stopped.
func plainRemarks(output string) string {
	for _, tag := range []string{"shell_metadata", "bash_metadata"} {
		rest, closed := strings.CutSuffix(output, "\n</"+tag+">")
		if !closed {
			continue
		}
		opening := "<" + tag + ">\n"
		if at := strings.LastIndex(rest, opening); at >= 0 {
			return rest[:at] + rest[at+len(opening):]
		}
	}
	return output
}

// within takes off the first of the tags that wraps output for the model.
// What it wraps may well hold the same tags.
func within(output string, tags ...string) string {
	for _, tag := range tags {
		header, rest, found := strings.Cut(output, "<"+tag+">")
		end := strings.LastIndex(rest, "</"+tag+">")
		if found && end >= 0 && strings.Count(header, "\n") <= 2 && !strings.HasPrefix(header, "<file>") {
			return strings.Trim(rest[:end], "\n")
		}
	}
	return output
}

// enclosed takes off a tag with attributes, if it wraps the whole text.
func enclosed(text, tag string) string {
	inner, closed := strings.CutSuffix(text, "</"+tag+">")
	_, inner, opened := strings.Cut(inner, "\">\n")
	if !closed || !opened || !strings.HasPrefix(text, "<"+tag+" ") {
		return text
	}
	return strings.TrimRight(inner, "\n")
}

func appliedDiffs(call *replay.Tool, metadata gjson.Result) []replay.Diff {
	var diffs []replay.Diff
	var paths []string
	for _, file := range metadata.Get("files").Array() {
		path := reader.First(file, "movePath", "filePath", "file")
		// Version 2 gives the path from the project's folder, which would make one file two.
		if strings.HasSuffix(strings.ReplaceAll(call.Target, `\`, "/"), "/"+path) {
			path = call.Target
		}
		diffs, paths = append(diffs, replay.Diff{Path: path, Patch: reader.Hunks(reader.First(file, "patch", "diff"))}), append(paths, path)
	}
	if len(diffs) > 0 {
		call.Target, call.Input = strings.Join(paths, ", "), ""
	} else if patch := reader.Hunks(metadata.Get("diff").Str); patch != "" {
		diffs = []replay.Diff{{Path: call.Target, Patch: patch}}
	}
	return diffs
}

func answers(questions []replay.Question, given []gjson.Result) []replay.Answer {
	var all []replay.Answer
	for i := range min(len(questions), len(given)) {
		all = append(all, replay.Answer{Question: questions[i].Text, Text: reader.Joined(given[i], ", ")})
	}
	return all
}
