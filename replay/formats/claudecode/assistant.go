package claudecode

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// SyntheticModel marks messages that the harness wrote.
const SyntheticModel = "<synthetic>"

func (s *step) assistant() {
	message := reader.Split(s.message)
	id, model, usage := message.Text("id"), message.Text("model"), message.Get("usage")
	t := s.thread
	if spent := replay.KeyOf(id) ^ replay.KeyOf(usage.Raw); model != SyntheticModel && usage.IsObject() && (id == "" || spent != t.Spent) {
		t.Spent = spent
		Usages(id, model, usage, func(id string, usage replay.Usage) {
			usage.Payer = t.payer()
			s.emit(replay.Event{Kind: replay.Spent, ID: id, Usage: &usage})
		})
	}
	if t.Unseen {
		return
	}
	blocks := s.out.Blocks(message.Get("content"))
	if s.apiError {
		t.Busy = false
		s.emit(replay.Event{Kind: replay.End, Ending: replay.Errored, Text: reader.ErrorText(cmp.Or(reader.JoinText(blocks), s.failure))})
		return
	}
	var last replay.Kind
	for _, block := range blocks {
		event, known := AssistantEvent(block, model)
		if !known {
			s.out.Unknown(block.Raw)
		} else if event.Kind != "" {
			last, t.Busy, t.SentBack = event.Kind, event.Kind != replay.Message, false
			s.emit(event)
		}
	}
	if model != SyntheticModel && last != replay.Call {
		s.stop(message.Text("stop_reason"), last == replay.Message)
	}
}

func (s *step) stop(reason string, afterText bool) {
	end := replay.Event{Kind: replay.End}
	switch {
	case reason == "refusal":
		end.Ending, end.Text = replay.Errored, "The model refused to answer."
	case reason == "max_tokens" && afterText:
		end.Ending, end.Text = replay.Errored, reader.OutputLimit
	case reason != "end_turn" && reason != "stop_sequence":
		return
	case afterText:
		end.Ending = replay.Clean
	default:
		end.Ending = replay.Likely
	}
	s.thread.Busy = false
	s.emit(end)
}

// AssistantEvent converts a block of a reply. Filler gives an event with no kind.
func AssistantEvent(block reader.Block, model string) (event replay.Event, known bool) {
	text := strings.TrimSpace(block.Text)
	switch {
	case block.Type == "text":
		if text != "" && text != "(no content)" && (text != "No response requested." || model != SyntheticModel && model != "") {
			event = replay.Event{Kind: replay.Message, Text: block.Text}
		}
	case block.Type == "thinking", block.Type == "redacted_thinking":
		if text != "" {
			event = replay.Event{Kind: replay.Thinking, Text: block.Text}
		}
	case strings.HasSuffix(block.Type, "tool_use"):
		event = replay.Event{Kind: replay.Call, ID: block.ID, Tool: Tool(block.Name, block.Input)}
	case strings.HasSuffix(block.Type, "tool_result"):
		// Tools that the API runs itself answer inside the reply.
		event = replay.Event{Kind: replay.Result, ID: block.ID, Text: block.Content.String()}
	default:
		return event, false
	}
	return event, true
}
