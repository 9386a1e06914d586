package opencode

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

const shellMarker = "The following tool was executed by the user"

func (s *session) user(m message) {
	prompt := replay.Event{Kind: replay.Prompt, ID: m.id, At: m.created(), MidTurn: m.created() < s.busyUntil}
	resent := s.overflowed
	s.shell, s.overflowed = nil, false
	var typed []string
	for _, part := range m.parts {
		switch part.Get("type").Str {
		case "text":
			s.Out.Expect("text", part.Get("text").Exists())
			if injected(part) {
				s.fromHarness(part, prompt)
			} else {
				typed = append(typed, part.Get("text").Str)
			}
		case "file":
			before := len(prompt.Images)
			// A file with a source is one that the text mentions.
			if prompt.Images = appendImage(prompt.Images, part); len(prompt.Images) == before && !part.Get("source").Exists() {
				typed = append(typed, reader.Attached(part.Get("filename").Str))
			}
		case "subtask":
			if command := part.Get("command").Str; command != "" {
				typed, prompt.Advertised = append(typed, "/"+command), true
			} else {
				typed = append(typed, part.Get("prompt").Str)
			}
		case "compaction":
			s.overflowed = part.Get("overflow").Bool()
		case "agent": // the text mentions it
		default:
			s.Out.Unknown(part.Raw)
		}
	}
	prompt.Text = strings.Join(typed, "\n\n")
	if strings.TrimSpace(prompt.Text) == "" && len(prompt.Images) == 0 || resent && prompt.Text == s.lastPrompt {
		return
	}
	s.lastPrompt = prompt.Text
	s.open(prompt)
}

func (s *session) open(opener replay.Event) {
	s.lastOpener = opener.ID
	s.Emit(opener)
}

func injected(part gjson.Result) bool {
	return part.Get("synthetic").Bool() || part.Get("ignored").Bool()
}

// fromHarness reads text that OpenCode or a plugin wrote in the user's name.
func (s *session) fromHarness(part gjson.Result, opener replay.Event) {
	text := part.Get("text").Str
	result, completed := reader.Tagged(text, "task_result")
	cause, failed := reader.Tagged(text, "task_error")
	switch {
	case text == shellMarker:
		s.shell = &replay.Event{Kind: replay.Shell, ID: opener.ID, At: opener.At}
	case strings.HasPrefix(text, "<task ") && (completed || failed):
		summary, _ := reader.Tagged(text, "summary")
		opener.Kind, opener.Text = replay.Task, cmp.Or(summary, "A background task ended")
		opener.Task = &replay.TaskInfo{Source: "Background task", Status: "completed", Result: strings.TrimSpace(result + cause)}
		if failed {
			opener.Task.Status = "failed"
		}
		s.open(opener)
	}
}

func appendImage(images []replay.Image, file gjson.Result) []replay.Image {
	if url := file.Get("url").Str; strings.HasPrefix(url, "data:image/") {
		return reader.AppendImage(images, url)
	}
	return images
}
