package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const messageHeader = "Message Type: "

var taskStatuses = map[string]string{"completed": "completed", "errored": "failed", "interrupted": "stopped", "shutdown": "stopped"}

// subagentNotice reads a status, which is a bare word or {"word": "last message"}.
func subagentNotice(notice gjson.Result) replay.Event {
	var word, body string
	for key, value := range notice.Get("status").ForEach {
		if word, body = key.Str, value.Str; word == "" {
			word, body = body, ""
		}
	}
	event := reader.Task(strings.TrimSpace("Subagent "+reader.First(notice, "agent_path", "agent_id")), "", body)
	event.Task.Status = taskStatuses[word]
	return event
}

func agentMessage(sender, text string) replay.Event {
	if tag, body := element(text); tag == "subagent_notification" {
		return subagentNotice(gjson.Parse(body))
	}
	if header, payload, found := strings.Cut(text, "\nPayload:"); found && strings.HasPrefix(text, messageHeader) {
		_, named, _ := strings.Cut(header, "\nSender: ")
		sender, text = cmp.Or(sender, named), payload
	}
	return reader.Task("Message from "+cmp.Or(sender, "another agent"), "", text)
}

// relayed recognises another agent's message that was saved in the assistant's role.
func relayed(text string) (replay.Event, bool) {
	switch {
	case strings.HasPrefix(text, `{"author":`) && gjson.Get(text, "recipient").Exists():
		return agentMessage(gjson.Get(text, "author").Str, gjson.Get(text, "content").Str), true
	case strings.HasPrefix(text, messageHeader) && strings.Contains(text, "\nSender: "):
		return agentMessage("", text), true
	}
	return replay.Event{}, false
}
