package opencode

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// steeringWindow tells a message that was delivered between two steps from the first after a crash.
const steeringWindow = time.Minute

const subagentPreamble = "You are a subagent spawned by another session.\n"

// addV2 reads a message of version 2, where each kind has a type of its own and they are kept in the order of delivery.
func (s *session) addV2(kind string, m message) {
	s.noteRevert(m)
	s.Out.Touch(s.Head, m.created())
	switch kind {
	case "user":
		s.promptV2(m)
	case "assistant":
		s.assistantV2(m)
	case "synthetic":
		s.notification(m)
	case "shell":
		s.shellV2(m)
	case "compaction":
		s.compactionV2(m)
	case "idle":
		s.idle(m)
	case "system", "skill", "agent-switched", "model-switched", "location-switched": // settings, and context for the model
	default:
		s.Out.Unread(kind)
	}
}

func (s *session) openV2(opener replay.Event, m message) {
	opener.ID, opener.At = m.id, m.created()
	opener.MidTurn = s.busyUntil != 0 && opener.At-s.busyUntil < steeringWindow.Milliseconds()
	if !opener.MidTurn && (s.unfinished || s.busyUntil != 0) {
		s.End(replay.Orphaned)
		s.busyUntil = 0
	}
	s.unfinished, s.ended = false, false
	s.open(opener)
}

func (s *session) promptV2(m message) {
	s.Out.Expect("text", m.info.Get("text").Exists())
	prompt := replay.Event{Kind: replay.Prompt, Text: m.info.Get("text").Str}
	if s.Head.Surface == replay.Subagent {
		prompt.Text = strings.TrimPrefix(prompt.Text, subagentPreamble)
	}
	for _, file := range m.info.Get("files").Array() {
		before := len(prompt.Images)
		if prompt.Images = s.appendPicture(prompt.Images, file); len(prompt.Images) == before && !file.Get("mention").Exists() {
			prompt.Text = strings.TrimSpace(prompt.Text + "\n\n[" + cmp.Or(file.Get("name").Str, "Attached file") + "]")
		}
	}
	s.openV2(prompt, m)
}

func (s *session) appendPicture(images []replay.Image, file gjson.Result) []replay.Image {
	if !strings.HasPrefix(file.Get("mime").Str, "image/") {
		return images
	}
	content := reader.First(file, "data", "uri")
	return reader.AppendImage(images, cmp.Or(s.pictures[content], content))
}

// notification reads text that OpenCode wrote in the user's name. Any but the end of background work is context for the model.
func (s *session) notification(m message) {
	metadata := m.info.Get("metadata")
	source := metadata.Get("source").Str
	if source != "shell" && source != "subagent" {
		return
	}
	task := reader.Task("Background task", m.info.Get("description").Str, enclosed(m.info.Get("text").Str, source))
	switch state := metadata.Get("state").Str; {
	case state == "cancelled":
		task.Task.Status = "stopped"
	case state != "completed" || metadata.Get("exit").Int() != 0:
		task.Task.Status = "failed"
	default:
		task.Task.Status = state
	}
	s.openV2(task, m)
}

func (s *session) shellV2(m message) {
	s.openV2(replay.Event{Kind: replay.Shell, Text: m.info.Get("command").Str}, m)
	if output := m.info.Get("output"); output.Exists() {
		s.Emit(replay.Event{
			Kind: replay.Output, At: reader.Time(m.info.Get("time.completed")),
			Text: cmp.Or(output.Str, output.Get("output").Str), Outcome: reader.Exit(m.info.Get("exit").Raw),
		})
	}
}

func (s *session) compactionV2(m message) {
	switch m.info.Get("status").Str {
	case "completed":
		s.Emit(replay.Event{Kind: replay.Compaction, At: m.created(), Text: m.info.Get("summary").Str})
	case "failed":
		s.Emit(replay.Event{Kind: replay.Note, At: m.created(), Text: "Compaction failed: " + errorText(m.info.Get("error"))})
	}
	s.spend(m, nil)
}

// idle ends a turn that no reply did. A compaction between turns ends in one too, which says nothing of the turn before.
func (s *session) idle(m message) {
	end := replay.Event{Kind: replay.End, At: m.created(), Ending: replay.Clean}
	switch m.info.Get("outcome").Str {
	case "interrupted":
		end.Ending = replay.Stopped
	case "failed":
		end.Ending, end.Text = replay.Errored, cmp.Or(errorText(m.info.Get("error")), reader.RequestFailed)
	}
	if !s.ended {
		s.Emit(end)
	}
	s.busyUntil, s.unfinished, s.ended = 0, false, true
}
