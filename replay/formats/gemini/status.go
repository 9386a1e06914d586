package gemini

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// status reads a line that the harness showed. Most are about the harness and not the chat.
func (s *step) status(m *message) {
	text := strings.TrimSpace(splitParts(m.content).text())
	switch {
	case text == "Request cancelled." || text == "User cancelled the request.":
		s.cancel()
	case strings.HasPrefix(text, "[API Error"):
		// Advice may follow the closing bracket.
		s.end(replay.Errored, reader.ErrorText(strings.TrimSuffix(strings.Replace(text[1:], "]\n", "\n", 1), "]")))
	case text == "":
	case s.Command:
		s.emit(replay.Event{Kind: replay.Output, Text: text})
	case s.Busy && m.kind == "error":
		s.end(replay.Errored, text)
	case s.Busy && m.kind == "warning":
		s.emit(replay.Event{Kind: replay.Note, Text: text})
	}
}

// cancel waits for the next record if the turn looks long finished, since the
// cancellation may be of a prompt that has not been recorded yet.
func (s *step) cancel() {
	if !s.Busy && (s.turn == 0 || s.at-s.LastAt > moment) {
		s.CancelAt = s.at
		return
	}
	s.Cancelled = true
	s.end(replay.Stopped, "")
}
