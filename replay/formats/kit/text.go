package kit

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// ErrorText replaces the JSON body in an API error with its message.
func ErrorText(text string) string {
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if start < 0 || end < start {
		return text
	}
	if message := reader.First(gjson.Parse(text[start:end+1]), "error.message", "message", "detail"); message != "" {
		return text[:start] + strings.TrimSpace(ErrorText(message)) + text[end+1:]
	}
	return text
}

// LastLine splits off the line where harnesses report how a command ended.
func LastLine(text string) (before, last string) {
	text = strings.TrimRight(text, "\r\n")
	at := strings.LastIndexByte(text, '\n')
	return text[:max(at, 0)], text[at+1:]
}

// Exit is the outcome of a command that ended with the given code.
func Exit(code string) *replay.Outcome {
	if n, _ := strconv.Atoi(code); n != 0 {
		return &replay.Outcome{Failed: true, ExitCode: n}
	}
	return nil
}

// Hunks takes the file headers off one file's unified diff.
func Hunks(diff string) string {
	if at := strings.Index(diff, "\n@@ "); at >= 0 {
		return strings.TrimRight(diff[at+1:], "\n") + "\n"
	}
	return ""
}

// Task makes a task row. With no summary, the start of the body serves as one.
func Task(source, summary, body string) replay.Event {
	body = strings.TrimSpace(body)
	if summary == "" {
		summary = replay.Label(body)
	}
	if body == summary {
		body = ""
	}
	return replay.Event{Kind: replay.Task, Text: summary, Task: &replay.TaskInfo{Source: source, Result: body}}
}
