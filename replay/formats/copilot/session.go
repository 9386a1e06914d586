package copilot

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (s *step) session() {
	switch s.kind {
	case "session.start", "session.resume":
		s.end(replay.Orphaned, "")
		context := s.data.Get("context")
		s.about(replay.Facts{Dir: context.Get("cwd").Str, Branch: context.Get("branch").Str})
		s.readTitle()
		s.out.ExpectVersion(s.data.Get("version"), newestVersion)
	case "session.usage_record":
		s.record(s.data.Get("usage"))
	case "session.context_changed":
		s.about(replay.Facts{Dir: s.data.Text("cwd"), Branch: s.data.Text("branch")})
	case "session.title_changed":
		s.about(replay.Facts{Title: s.data.Text("title"), TitleRank: replay.TitleGenerated})
	case "session.shutdown":
		s.end(replay.Orphaned, "")
		s.Head.Activity = replay.Gone
		s.emitUnrecorded()
		s.readTitle()
	case "session.error":
		s.end(replay.Errored, reader.ErrorText(cmp.Or(s.data.Text("message"), reader.RequestFailed)))
	case "session.compaction_complete":
		s.compacted()
	case "session.task_complete":
		if summary := s.data.Text("summary"); strings.TrimSpace(summary) != "" && s.data.Get("success").Raw != "false" {
			s.emit(replay.Event{Kind: replay.Message, Text: summary, Final: true})
			s.end(replay.Clean, "")
		}
	default:
		s.out.Unknown(s.raw)
	}
}

func (s *step) compacted() {
	if s.data.Get("success").Raw == "false" {
		return
	}
	if used := s.data.Get("compactionTokensUsed"); used.IsObject() {
		s.spendOnCompaction(requestUsage(used))
	}
	s.emit(replay.Event{Kind: replay.Compaction, Text: s.data.Text("summaryContent")})
}

func (s *step) subagent() {
	switch s.kind {
	case "subagent.started":
		if s.thread != s.Main {
			s.Head.CallID = cmp.Or(s.data.Text("toolCallId"), s.Head.CallID)
			call := s.Calls[s.Head.CallID]
			s.Prompt = call.Prompt
			title := cmp.Or(call.Subject, s.data.Text("agentDisplayName"))
			s.about(replay.Facts{Title: title, TitleRank: replay.TitleGenerated, Model: s.data.Text("model")})
		}
	case "subagent.completed":
		s.end(replay.Clean, "")
	case "subagent.failed":
		s.end(replay.Errored, cmp.Or(s.data.Text("error"), "The subagent failed."))
	default:
		s.out.Unknown(s.raw)
	}
}
