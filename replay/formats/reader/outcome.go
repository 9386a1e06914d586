package reader

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// The causes of failure that several formats report only as a code.
const (
	OutputLimit   = "The reply reached the output limit."
	RequestFailed = "The request failed."
)

// Notable is the outcome to put on a result: nil for a plain success.
func Notable(o replay.Outcome) *replay.Outcome {
	if o.Failed || o.Denied || o.Background || o.Subagent != "" || len(o.Diffs)+len(o.Answers) > 0 {
		return &o
	}
	return nil
}

// Exit is the outcome of a command that ended with the given code.
func Exit(code string) *replay.Outcome {
	n, _ := strconv.Atoi(code)
	return Notable(replay.Outcome{Failed: n != 0, ExitCode: n})
}

// ErrorText replaces the JSON body in an API error with its message.
func ErrorText(text string) string {
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if start < 0 || end < start {
		return text
	}
	if message := First(gjson.Parse(text[start:end+1]), "error.message", "message", "detail"); message != "" {
		return text[:start] + strings.TrimSpace(ErrorText(message)) + text[end+1:]
	}
	return text
}
