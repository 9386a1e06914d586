package streamjson

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

func (s *step) user() {
	rest, hasResult := claudecode.CutResults(s.message, func(block reader.Block) {
		s.finishCall(claudecode.ResultEvent(block, s.toolResult, nil))
	})
	if len(rest) > 0 {
		s.out.ExpectText(rest)
		s.input(rest, hasResult)
	}
}

func (s *step) finishCall(result replay.Event) {
	s.Turn.Said = false
	delete(s.stream.Open, result.ID)
	outcome := cmp.Or(result.Outcome, &replay.Outcome{})
	// Older streams do not give a subagent's id when it starts, so it is known by its call.
	outcome.Subagent = ""
	s.emit(result)
	if !outcome.Background {
		s.endSubagent(result.ID, result.Text, outcome.Failed)
	}
}

// endSubagent gives a subagent its answer, which the stream often shows only as its call's result.
func (s *step) endSubagent(call, answer string, failed bool) {
	subagent := *s
	if subagent.thread = s.stream.Subagents[call]; subagent.thread == nil {
		return
	}
	delete(s.stream.Subagents, call)
	subagent.conclude(answer, failed)
}

// input reads a record in the user's role, which the user often did not write.
func (s *step) input(blocks []reader.Block, midTurn bool) {
	typed, images := claudecode.Typed(blocks)
	text, origin := strings.TrimSpace(typed), s.Get("origin.kind").Str
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case origin != "human" && starts("<task-notification>"):
		s.notifications(text)
	case origin != "human" && claudecode.FromTeammate(text):
		for _, message := range claudecode.TeammateMessages(text) {
			s.wake(message)
		}
	case starts("[Request interrupted by user"):
		s.endTurn(replay.Stopped, "")
	case starts("<local-command-std"):
		stdout, _ := reader.Tagged(text, "local-command-stdout")
		stderr, _ := reader.Tagged(text, "local-command-stderr")
		s.output(stdout + stderr)
	case starts("Stop hook feedback:"):
		s.emit(replay.Event{Kind: replay.End, Ending: replay.SentBack})
		s.emit(replay.Event{Kind: replay.Note, Text: text})
	case starts(claudecode.SummaryPreamble):
		s.emit(replay.Event{Kind: replay.Compaction, Join: replay.Append, Text: claudecode.Summary(text)})
	case s.synthetic, origin != "" && origin != "human", starts("Base directory for this skill:"), text == "" && len(images) == 0:
	case starts("<command-") && strings.Contains(text, "<command-name>"):
		s.prompt(replay.Event{Text: claudecode.Command(text), Advertised: true})
	default:
		s.prompt(replay.Event{Text: typed, Images: images, MidTurn: midTurn || s.sent || s.replayed})
	}
}

func (s *step) prompt(event replay.Event) {
	key := replay.KeyOf(event.Text)
	if s.sent {
		s.Sent.add(key)
	} else if s.Sent.take(key) {
		return
	}
	event.Kind, s.Titled = replay.Prompt, true
	s.open(event)
}

// notifications shows those that no system record has announced.
func (s *step) notifications(text string) {
	for _, event := range claudecode.Notifications(text) {
		if !s.announced(event) {
			s.wake(event)
		}
	}
}

// output shows what a command that the harness handled printed.
func (s *step) output(text string) {
	if s.rejected(text) {
		return
	}
	if s.Turn.Worked {
		s.emit(replay.Event{Kind: replay.Note, Text: text})
		return
	}
	s.Turn.Opened, s.Turn.Said, s.Used = true, true, true
	s.emit(replay.Event{Kind: replay.Output, ID: s.uuid, Text: strings.TrimSpace(text)})
}
