package codex

import (
	"cmp"
	"strings"

	"turnfold/replay"
)

// event reads what the interface showed.
func (s *step) event(payload object) {
	switch kind := payload.text("type"); kind {
	case "task_started", "turn_started":
		s.startTurn(payload.text("turn_id"))
	case "task_complete", "task_completed", "turn_complete":
		s.completeTurn(payload)
	case "turn_aborted":
		s.abortTurn(payload.text("reason"))
	case "error":
		s.fail(payload.text("message"))
	case "warning", "stream_error":
		s.emit(replay.Event{Kind: replay.Note, Text: payload.text("message")})
	case "token_count":
		s.countTokens(payload.get("info"))
	case "thread_rolled_back":
		s.emit(replay.Event{Kind: replay.Rewind, Count: int(payload.get("num_turns").Int())})
	case "thread_name_updated":
		// The lowest rank lets a later name in the index replace it.
		s.about(replay.Facts{Title: payload.text("thread_name"), TitleRank: replay.TitleSummarised})
	case "item_completed":
		item := split(payload.get("item"))
		s.item(item.text("type"), item, payload.text("turn_id"))
	default:
		s.item(kind, payload, payload.text("turn_id"))
	}
}

// item reads what has two forms: an event of its own, or an item in a paginated file.
func (s *step) item(kind string, item object, turnID string) {
	switch kind {
	case "user_message":
		s.promptEvent(item.text("message"), imagesOf(item.get("images")))
	case "UserMessage":
		texts, images := partsOf(item.get("content"))
		s.promptEvent(strings.Join(texts, "\n\n"), images)
	case "agent_message":
		s.replyEvent([]string{item.text("message")}, item.text("phase"))
	case "AgentMessage":
		texts, _ := partsOf(item.get("content"))
		s.replyEvent(texts, item.text("phase"))
	case "entered_review_mode", "EnteredReviewMode":
		s.release()
		s.open(replay.Event{Kind: replay.Prompt, Text: strings.TrimSpace("/review " + item.text("user_facing_hint")), Advertised: true})
		s.Turn.Reviewing = true
	case "exited_review_mode", "ExitedReviewMode":
		// The findings follow as a reply.
		s.Turn.Reviewing = false
		s.out.Drop(s.raw)
	case "sub_agent_activity", "SubAgentActivity":
		if c := s.callOf(cmp.Or(item.text("event_id"), item.text("id"))); c != nil && item.text("kind") == "started" {
			c.Outcome.Subagent = strings.Clone(item.text("agent_thread_id"))
		}
	case "exec_command_end", "CommandExecution":
		s.reported(item, turnID, commandReport)
	case "patch_apply_end", "FileChange":
		s.reported(item, turnID, changeReport)
	case "mcp_tool_call_end", "McpToolCall":
		s.reported(item, turnID, mcpReport)
	default:
		s.skip(kind)
	}
}
