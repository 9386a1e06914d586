package reader

import (
	"cmp"
	"strings"

	"turnfold/replay"
)

// Task makes a task row. With no summary, the start of the body serves as one, or else the source.
func Task(source, summary, body string) replay.Event {
	body = strings.TrimSpace(body)
	summary = cmp.Or(summary, replay.Label(body), source)
	if body == summary {
		body = ""
	}
	return replay.Event{Kind: replay.Task, Text: summary, Task: &replay.TaskInfo{Source: source, Result: body}}
}
