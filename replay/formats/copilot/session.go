package copilot

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/kit"
)

func (s *step) session() {
	switch s.kind {
	case "session.start", "session.resume":
		s.end(replay.Orphaned, "")
		context := s.data["context"]
		s.about(replay.Facts{Dir: context.Get("cwd").Str, Branch: context.Get("branch").Str})
		s.readTitle()
	case "session.context_changed":
		s.about(replay.Facts{Dir: s.data["cwd"].Str, Branch: s.data["branch"].Str})
	case "session.title_changed":
		s.about(replay.Facts{Title: s.data["title"].Str, TitleRank: replay.TitleGenerated})
	case "session.shutdown":
		s.end(replay.Orphaned, "")
		s.settle()
		s.readTitle()
	case "session.error":
		s.end(replay.Errored, kit.ErrorText(cmp.Or(s.data["message"].Str, "The request failed.")))
	case "session.compaction_complete":
		s.compacted()
	case "session.task_complete":
		if summary := s.data["summary"].Str; strings.TrimSpace(summary) != "" && s.data["success"].Raw != "false" {
			s.emit(replay.Event{Kind: replay.Message, Text: summary, Final: true})
			s.end(replay.Clean, "")
		} else {
			s.out.Drop(s.raw)
		}
	default:
		s.out.Unknown(s.raw)
	}
}

func (s *step) compacted() {
	if s.data["success"].Raw == "false" {
		s.out.Drop(s.raw)
		return
	}
	if used := s.data["compactionTokensUsed"]; used.IsObject() {
		s.Meter.Compactions = append(s.Meter.Compactions, replay.Usage{
			Model: used.Get("model").Str, Tokens: tokens(used), USD: dollars(used.Get("copilotUsage.totalNanoAiu")),
		})
	}
	s.emit(replay.Event{Kind: replay.Compaction, Text: s.data["summaryContent"].Str})
}

func (s *step) subagent() {
	switch s.kind {
	case "subagent.started":
		if s.thread != s.Main {
			s.Head.CallID = cmp.Or(s.data["toolCallId"].Str, s.Head.CallID)
			call := s.Calls[s.Head.CallID]
			s.Prompt = call.Prompt
			title := cmp.Or(call.Subject, s.data["agentDisplayName"].Str)
			s.about(replay.Facts{Title: title, TitleRank: replay.TitleGenerated, Model: s.data["model"].Str})
		}
	case "subagent.completed":
		s.end(replay.Clean, "")
	case "subagent.failed":
		s.end(replay.Errored, cmp.Or(s.data["error"].Str, "The subagent failed."))
	default:
		s.out.Unknown(s.raw)
	}
}
