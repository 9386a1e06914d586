package gemini

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// How the harness words what it sends in the user's role.
const (
	shellOpening    = "I ran the following shell command:\n```sh\n"
	shellMiddle     = "\n```\n\nThis produced the following result:\n```\n"
	referencedFiles = "--- Content from referenced files ---"
	steering        = "User steering update:"
	backgroundNews  = "Background execution update:"
	lastChance      = " You have one final chance to complete the task with a short grace period."
	carryOn         = "Please continue."
)

var (
	contextTags   = []string{"session_context", "hook_context", "system_note"}
	setupOpenings = []string{"<session_context>", "This is the Gemini CLI. We are setting up the context"}
	editorContext = []string{"Here is the user's editor context", "Here is a summary of changes in the user's editor context"}
	nudges        = []string{"System: Potential loop detected.", "System: " + carryOn, "[System: You "}
)

// user reads a message in the user's role, which the user often did not write.
func (s *step) user(m *message) {
	content := splitParts(m.content)
	for _, response := range content.responses {
		s.response(response)
	}
	whole := strings.TrimSpace(content.text())
	if len(content.responses) > 0 && !strings.Contains(whole, steering) && !strings.Contains(whole, backgroundNews) {
		return
	}
	original, known := s.Trail.Find("said " + whole)
	switch {
	case reader.StartsWithAny(whole, setupOpenings) && strings.TrimSpace(typed(content)) == "":
		// The same versions were the first to record their context as a message of its own.
		s.Copying, s.CallsAtOnce = true, s.CallsAtOnce || !s.inHistory && strings.HasPrefix(whole, "<session_context>")
		s.about(replay.Facts{Dir: workingFolder(whole)})
	case strings.HasSuffix(whole, "</state_snapshot>"):
		s.Copying, s.Resumed = true, false
		if !known {
			s.Trail.Mark("said "+whole, s.turn)
			summary, _ := reader.Tagged(whole[max(strings.LastIndex(whole, "<state_snapshot>"), 0):], "state_snapshot")
			s.emit(replay.Event{Kind: replay.Compaction, Text: strings.TrimSpace(summary)})
		}
	case known && (s.Copying || s.inHistory):
		// A rewind may name the copy.
		s.Copying, s.turn = true, original
	default:
		s.Copying = false
		s.input(m, content, whole)
		s.Trail.Mark("said "+whole, s.turn)
	}
}

func (s *step) input(m *message, content parts, whole string) {
	text := typed(content)
	if shown := splitParts(m.display).text(); shown != "" {
		text = shown
	}
	command, output, ranShell := strings.Cut(whole, shellMiddle)
	switch {
	case ranShell && strings.HasPrefix(command, shellOpening) && strings.HasSuffix(output, "```"):
		s.open(m, replay.Event{Kind: replay.Shell, Text: command[len(shellOpening):]})
		s.emit(replay.Event{Kind: replay.Output, Text: strings.TrimSuffix(output, "\n```")})
	case strings.HasPrefix(whole, steering):
		hint, _ := reader.Tagged(whole, "user_input")
		s.open(m, replay.Event{Kind: replay.Prompt, Text: strings.TrimSpace(hint), MidTurn: s.Busy})
	case strings.HasPrefix(whole, backgroundNews):
		news, _ := reader.Tagged(whole, "background_output")
		event := reader.Task("Background task", "", news)
		event.MidTurn = s.Busy
		s.open(m, event)
	case s.isNudge(whole):
		s.Busy = true
		s.emit(replay.Event{Kind: replay.Note, Text: whole})
	case len(content.responses) == 0 && !reader.StartsWithAny(whole, editorContext) &&
		(strings.TrimSpace(text) != "" || len(content.images) > 0):
		// A command that reaches the model is recorded expanded, with what was typed beside it.
		word, _, _ := strings.Cut(whole, " ")
		local := strings.LastIndex(word, "/") == 0
		s.open(m, replay.Event{Kind: replay.Prompt, Text: text, Images: content.images, Local: local})
	}
}

// isNudge recognises how the harness makes the model go on.
func (s *step) isNudge(text string) bool {
	return reader.StartsWithAny(text, nudges) ||
		text == carryOn && s.turn > 0 && s.at-s.LastAt < moment ||
		s.Head.Surface == replay.Subagent && s.turn > 0 && strings.Contains(text, lastChance)
}

// typed leaves out the context, and the files that an @ pulled in.
func typed(content parts) string {
	var kept []string
	for _, text := range content.texts {
		text, _, filesFollow := strings.Cut(text, referencedFiles)
		text = reader.Unwrap(text, contextTags...)
		if strings.TrimSpace(text) != "" && !reader.StartsWithAny(text, setupOpenings) {
			kept = append(kept, text)
		}
		if filesFollow {
			break
		}
	}
	return strings.TrimRight(strings.Join(kept, "\n\n"), "\n")
}

func workingFolder(context string) string {
	for _, label := range []string{"**Workspace Directories:**\n  - ", "I'm currently working in the directory: "} {
		if _, rest, found := strings.Cut(context, label); found {
			folder, _, _ := strings.Cut(rest, "\n")
			return folder
		}
	}
	return ""
}

func (s *step) open(m *message, event replay.Event) {
	event.ID = m.id
	if event.MidTurn {
		s.emit(event)
		return
	}
	// A prompt that is cancelled at once is recorded after its cancellation.
	cancelledAtOnce := s.CancelAt != 0 && s.at-s.CancelAt < instant
	if s.CancelAt != 0 && !cancelledAtOnce && s.turn > 0 {
		s.end(replay.Stopped, "")
	} else if s.Resumed && s.Busy {
		s.end(replay.Orphaned, "")
	}
	s.Trail.Open(m.id)
	s.turn, s.CancelAt, s.Cancelled, s.Resumed = s.Trail.Current, 0, cancelledAtOnce, false
	s.Busy, s.Command = event.Kind != replay.Shell && !event.Local, event.Local
	s.emit(event)
	if cancelledAtOnce {
		s.end(replay.Stopped, "")
	}
}
