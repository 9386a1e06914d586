package gemini

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// fillers are what the harness writes in the model's role, so that the roles alternate.
var fillers = []string{
	"[The previous response was interrupted before it completed.]", "[Tool execution completed.]", "[Continuing from previous AI thoughts...]",
}

// reply reads a message from the model. It is written again whenever it gains
// tokens or tool calls, so each piece of it is emitted only when it is new.
func (s *step) reply(m *message, repeated bool) {
	if !repeated && s.Copying && m.model == "" && m.content.IsArray() {
		return
	}
	if m.id == "" {
		m.id = "reply " + strconv.Itoa(len(s.Trail.Marks))
	}
	content := splitParts(m.content)
	if m.model == "" && slices.Contains(fillers, content.text()) {
		return
	}
	if m.model != "" && m.model != s.Model {
		s.Model = strings.Clone(m.model)
	}
	s.spend(m)
	if thinking := thinking(m.thoughts, content); thinking != "" && s.Trail.Once("thought "+m.id+thinking) {
		s.emit(replay.Event{Kind: replay.Thinking, ID: m.id, Join: replay.Replace, Text: thinking})
	}
	text := content.text()
	said := strings.TrimSpace(text) != ""
	if said && s.Trail.Once("text "+m.id+text) {
		s.emit(replay.Event{Kind: replay.Message, ID: m.id, Join: replay.Replace, Text: text})
	}
	calls := m.calls.Array()
	if len(calls) == 0 {
		calls = content.calls
	}
	if s.turn == s.Trail.Current {
		// Calls are recorded only when they are done, so a blank message is waiting for some.
		s.Busy, s.Command = !said || len(calls) > 0, false
	}
	stopped := false
	for i, call := range calls {
		stopped = s.call(call, m.id+"-"+strconv.Itoa(i)) || stopped
	}
	// Cancelled calls are recorded after the cancellation.
	if s.Cancelled = (s.Cancelled || s.CancelAt != 0) && (repeated || stopped); s.Cancelled {
		s.end(replay.Stopped, "")
	}
	s.CancelAt = 0
}

func thinking(thoughts gjson.Result, content parts) string {
	var paragraphs []string
	for _, thought := range thoughts.Array() {
		if subject := thought.Get("subject").Str; subject != "" {
			paragraphs = append(paragraphs, "**"+subject+"**")
		}
		paragraphs = append(paragraphs, thought.Get("description").Str)
	}
	if len(paragraphs) == 0 {
		paragraphs = content.thoughts
	}
	return strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
}

func (s *step) spend(m *message) {
	if !m.tokens.IsObject() || !s.Trail.Once("tokens "+m.id+m.tokens.Raw) {
		return
	}
	var tokens replay.Tokens
	for key, value := range reader.Members(m.tokens.Raw) {
		switch key {
		case "input", "tool":
			tokens.Input += value.Parse().Int()
		case "output", "thoughts":
			tokens.Output += value.Parse().Int()
		case "cached":
			tokens.CacheRead = value.Parse().Int()
		}
	}
	tokens.Input = max(tokens.Input-tokens.CacheRead, 0)
	id := "gemini:" + s.Head.ID + ":" + m.id
	s.emit(replay.Event{Kind: replay.Spent, ID: id, Usage: &replay.Usage{Model: s.Model, Tokens: tokens}})
}
