package copilot

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (s *step) assistant() {
	switch s.kind {
	case "assistant.message":
		s.message()
	case "assistant.reasoning":
		s.think(s.data.Text("content"))
	case "assistant.turn_start":
		s.Said, s.Called, s.Thought = false, false, 0
	case "assistant.turn_end":
		s.modelCallEnded()
	default:
		s.out.Unknown(s.raw)
	}
}

func (s *step) message() {
	s.out.Expect("content", s.data.Has("content"))
	s.Busy = true
	s.Meter.Output += s.data.Get("outputTokens").Int()
	if model := s.data.Text("model"); model != "" && model != s.Model {
		s.Model = model
		s.about(replay.Facts{Model: model})
	}
	s.think(s.data.Text("reasoningText"))
	if text := s.data.Text("content"); strings.TrimSpace(text) != "" {
		s.Said, s.Called = true, false
		s.emit(replay.Event{Kind: replay.Message, Text: text, Final: s.data.Text("phase") == "final_answer"})
	}
	for _, request := range s.data.Get("toolRequests").Array() {
		fields := reader.Split(request)
		s.call(fields.Text("toolCallId"), fields.Text("name"), fields.Get("arguments"))
	}
}

// think skips a repeat, since reasoning can be both an event and a field of its message.
func (s *step) think(text string) {
	if key := replay.KeyOf(text); strings.TrimSpace(text) != "" && key != s.Thought {
		s.Thought = key
		s.emit(replay.Event{Kind: replay.Thinking, Text: text})
	}
}

// modelCallEnded ends the turn unless there are tool results to answer. The
// harness's own end signal is never saved.
func (s *step) modelCallEnded() {
	switch {
	case s.Called || !s.Busy:
	case s.Said:
		s.end(replay.Clean, "")
		s.readTitle()
	default:
		// The error or abort that explains the silence comes next.
		s.emit(replay.Event{Kind: replay.End, Ending: replay.Likely})
	}
}
