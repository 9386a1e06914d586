package claudecode

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const (
	notificationTag      = "<task-notification>"
	peerPreamble         = "Another Claude session sent a message"
	notificationPreamble = "[SYSTEM NOTIFICATION - NOT USER INPUT]"
)

var (
	teammateMessage = regexp.MustCompile(`(?s)<teammate-message((?:\s+[\w-]+="[^"]*")*)\s*>(.*?)(?:</teammate-message>|$)`)
	attribute       = regexp.MustCompile(`([\w-]+)="([^"]*)"`)
	// html.UnescapeString alone would also turn "&copy=1" in a URL into a symbol.
	entity = regexp.MustCompile(`&(?:\w+|#\d+|#x[0-9a-fA-F]+);`)
)

// wokenBy handles notifications and teammates' messages, and reports whether text held any.
func (s *step) wokenBy(text, origin string, midTurn bool) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	wrapped := starts(notificationPreamble) || starts("<system-reminder>") && reader.Unwrap(text, contextTags...) == ""
	var events []replay.Event
	switch {
	case starts(notificationTag):
		events = Notifications(text)
	case (wrapped || origin == "task-notification") && strings.Contains(text, notificationTag):
		events, midTurn = Notifications(text), midTurn || s.thread.Busy && wrapped
	case FromTeammate(text):
		events, midTurn = TeammateMessages(text), midTurn || s.thread.Busy
	case origin == "task-notification":
		events = []replay.Event{reader.Task("Scheduled task", "", reader.Unwrap(text, contextTags...))}
	default:
		return false
	}
	for _, event := range events {
		event.MidTurn = midTurn
		s.open(event)
	}
	return true
}

// Notifications reads the envelopes in text, leaving out any with no task id.
func Notifications(text string) []replay.Event {
	var events []replay.Event
	for {
		_, rest, found := strings.Cut(text, notificationTag)
		if !found {
			return events
		}
		var envelope string
		envelope, text, _ = strings.Cut(rest, "</task-notification>")
		// A result is free text, and may hold any of the other tags.
		fields, result, _ := strings.Cut(envelope, "<result>")
		if end := strings.LastIndex(result, "</result>"); end >= 0 {
			fields, result = fields+result[end:], result[:end]
		}
		child := func(tag string) string {
			value, _ := reader.Tagged(fields, tag)
			return decode(value)
		}
		if child("task-id") == "" {
			continue
		}
		events = append(events, replay.Event{
			Kind: replay.Task,
			Text: cmp.Or(child("summary"), replay.Label(child("event")), "Task "+child("task-id")),
			Task: &replay.TaskInfo{
				Source: "Background task", Status: child("status"), CallID: child("tool-use-id"),
				Result: cmp.Or(decode(result), child("event")),
			},
		})
	}
}

// withoutPreamble drops the sentence that the harness puts before another session's message.
func withoutPreamble(text string) string {
	if strings.HasPrefix(text, peerPreamble) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimLeft(text, "\n")
}

// FromTeammate says whether text delivers teammates' messages.
func FromTeammate(text string) bool {
	return strings.HasPrefix(withoutPreamble(text), "<teammate-message")
}

// TeammateMessages reads the messages in text, without the harness's advice around them.
func TeammateMessages(text string) []replay.Event {
	var events []replay.Event
	for _, match := range teammateMessage.FindAllStringSubmatch(text, -1) {
		attributes := map[string]string{}
		for _, pair := range attribute.FindAllStringSubmatch(match[1], -1) {
			attributes[pair[1]] = decode(pair[2])
		}
		sender, summary, body := cmp.Or(attributes["teammate_id"], "a teammate"), attributes["summary"], strings.TrimSpace(match[2])
		if kind := gjson.Get(body, "type").Str; strings.HasPrefix(body, `{"type":`) && gjson.Valid(body) && summary == "" {
			summary, body = teamNotice(sender, kind, body)
		}
		events = append(events, reader.Task("Message from "+sender, summary, body))
	}
	return events
}

// teamNotice words a message that a teammate's harness sent as JSON.
func teamNotice(sender, kind, notice string) (summary, body string) {
	body = reader.First(gjson.Parse(notice), "result", "summary", "message", "reason", "planContent", "description")
	if kind == "idle_notification" {
		return sender + " is idle", body
	}
	return sender + ": " + strings.ReplaceAll(kind, "_", " "), cmp.Or(body, notice)
}

func decode(text string) string {
	return entity.ReplaceAllStringFunc(strings.TrimSpace(text), html.UnescapeString)
}
