package streamjson

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
	"turnfold/replay/work"
)

func (s *step) assistant() {
	message := reader.Split(s.message)
	id, model, usage := message.Text("id"), message.Text("model"), message.Get("usage")
	synthetic := model == claudecode.SyntheticModel
	for _, block := range s.out.Blocks(message.Get("content")) {
		event, known := claudecode.AssistantEvent(block, model)
		switch {
		case !known:
			s.out.Unknown(block.Raw)
		case event.Kind == "":
		case s.failure != "" && event.Kind == replay.Message && synthetic:
			s.endTurn(replay.Errored, reader.ErrorText(cmp.Or(event.Text, s.failure)))
		case synthetic && s.rejected(event.Text):
		default:
			s.work(event)
		}
	}
	if usage.IsObject() && !synthetic {
		claudecode.Usages(id, model, usage, s.spend)
	}
}

func (s *step) work(event replay.Event) {
	s.ensureTurn()
	s.Turn.Worked, s.Turn.Settled = true, false
	if event.Kind != replay.Thinking {
		s.Turn.Said, s.Turn.Answer = event.Kind == replay.Message, replay.KeyOf(event.Text)
	}
	if event.Kind == replay.Call {
		s.stream.Open[strings.Clone(event.ID)] = s.Head.CallID
		// A stream does not say where the shell is. A subagent's starts afresh each time.
		if event.Tool.Kind == replay.ToolRun && s.call == "" {
			event.Tool.Keeps = work.KeepsOnSuccess
		}
	}
	s.emit(event)
}

// rejected reports whether text refuses a command, which several records may repeat.
func (s *step) rejected(text string) bool {
	command := claudecode.UnknownCommand(strings.TrimSpace(text))
	if command != "" && !s.Turn.Settled {
		s.Turn, s.Used = turn{Opened: true, Settled: true}, true
		s.emit(replay.Event{Kind: replay.Rejection, ID: s.uuid, Text: command})
	}
	return command != ""
}
