package streamjson

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var limits = map[string]string{
	"error_max_turns":                     "The run reached its limit of turns.",
	"error_max_budget_usd":                "The run reached its budget.",
	"error_max_structured_output_retries": "The model gave no valid structured output.",
}

// result ends the turn, unless it is an earlier turn's that was held back.
func (s *step) result() {
	if s.Get("result_index").Exists() && s.Unreported.take(replay.KeyOf(s.Get("result").Str)) {
		s.reconcile()
		return
	}
	s.Unreported = nil
	text := cmp.Or(s.Get("result").Str, fenced(s.Get("structured_output").Raw))
	failed := s.Get("is_error").Bool() || strings.HasPrefix(s.subtype, "error")
	modelRan := s.Turn.Worked || s.Get("num_turns").Raw != "0"
	switch {
	case s.Turn.Settled, !s.Turn.Worked && s.rejected(text):
	case strings.HasPrefix(s.Get("terminal_reason").Str, "aborted"):
		s.endTurn(replay.Stopped, "")
	case failed:
		s.conclude(cmp.Or(text, limits[s.subtype], reader.First(s.Result, "errors.0"), "The run failed."), true)
	case s.Get("stop_reason").Str == "refusal":
		s.conclude("The model refused to answer.", true)
	case !modelRan && text != "" && !s.Turn.Said:
		s.output(text)
	case modelRan || s.Turn.Opened:
		s.conclude(text, false)
	}
	s.reconcile()
	s.Turn = turn{}
	clear(s.stream.Asked)
}

// conclude ends the turn on text, which is shown unless the turn has just said it.
func (s *step) conclude(text string, failed bool) {
	switch {
	case s.Turn.Settled:
		return
	case failed:
		s.endTurn(replay.Errored, reader.ErrorText(text))
		return
	case text != "" && !s.Turn.Said:
		s.work(replay.Event{Kind: replay.Message, Text: text})
	case !s.Used && len(s.Wakers) == 0:
		// An ending alone starts no turn, and this one has nothing else.
		s.open(replay.Event{Kind: replay.Prompt})
	}
	if !s.Titled && text != "" && s.Head.Surface == replay.Main {
		s.Titled = true
		facts := reader.ReplyTitle(text)
		s.emit(replay.Event{Kind: replay.About, Facts: &facts})
	}
	s.endTurn(replay.Clean, "")
}

func fenced(json string) string {
	if json == "" || json == "null" {
		return ""
	}
	return "```json\n" + json + "\n```"
}
