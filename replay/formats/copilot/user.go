package copilot

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// user reads a message in the user's role, which the user often did not write.
func (s *step) user() {
	s.out.Expect("content", s.data.Has("content"))
	text, images := s.typed()
	source, delivery := s.data.Text("source"), s.data.Text("delivery")
	event := replay.Event{Kind: replay.Prompt, Text: text, Images: images}
	switch {
	case s.data.Get("isAutopilotContinuation").Bool():
		event = reader.Task("Autopilot", "Continued automatically", "")
	case strings.HasPrefix(source, "skill"), strings.TrimSpace(text) == "" && len(images) == 0:
		return
	case strings.HasPrefix(source, "agent-") && s.thread == s.Main:
		event = reader.Task("Message from another agent", "", text)
	case source != "" && source != "user" && !strings.HasPrefix(source, "agent-"):
		event = reader.Task("Sent by "+source, "", text)
	}
	// Before delivery was recorded, only its place between two model calls showed a message to be steering.
	event.MidTurn = delivery == "steering" || delivery == "" && s.Called
	s.open(event)
}

func (s *step) typed() (text string, images []replay.Image) {
	text = s.data.Text("content")
	for _, attachment := range s.data.Get("attachments").Array() {
		count := len(images)
		if strings.HasPrefix(attachment.Get("mimeType").Str, "image/") {
			images = reader.AppendImage(images, attachment.Get("data").Str)
		}
		if name := reader.First(attachment, "displayName", "path", "url"); len(images) == count && !strings.Contains(text, name) {
			text = strings.TrimSpace(text + "\n\n" + reader.Attached(name))
		}
	}
	return text, images
}

func (s *step) notification() {
	kind := s.data.Get("kind")
	content, tagged := reader.Tagged(s.data.Text("content"), "system_notification")
	if !tagged {
		content = s.data.Text("content")
	}
	event := reader.Task("Background task", reader.First(kind, "description", "summary"), content)
	switch kind.Get("type").Str {
	case "agent_completed", "agent_idle", "shell_completed", "shell_detached_completed":
		event.Task.Status = cmp.Or(kind.Get("status").Str, "completed")
		if kind.Get("exitCode").Int() != 0 {
			event.Task.Status = "failed"
		}
	case "new_inbox_message":
		event.Task.Source = "Message from " + cmp.Or(kind.Get("senderName").Str, "another agent")
	default:
		// The rest are context for the model, and wake nobody.
		return
	}
	event.MidTurn = s.Busy
	s.open(event)
}

func (s *step) open(event replay.Event) {
	if !event.MidTurn {
		s.Said, s.Called, s.Thought = false, false, 0
	}
	event.ID, s.Busy = s.id, event.Kind != replay.Shell
	s.emit(event)
}
