package codex

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// event reads what the interface showed.
func (s *step) event(payload reader.Object) {
	switch kind := payload.Text("type"); kind {
	case "task_started", "turn_started":
		s.startTurn(payload.Text("turn_id"))
	case "task_complete", "task_completed", "turn_complete":
		s.completeTurn(payload)
	case "turn_aborted":
		s.abortTurn(payload.Text("reason"))
	case "error":
		s.fail(payload.Text("message"))
	case "warning", "stream_error":
		s.emit(replay.Event{Kind: replay.Note, Text: payload.Text("message")})
	case "token_count":
		s.countTokens(payload.Get("info"))
		s.endRequest()
	case "thread_settings_applied":
		s.useTier(payload.Get("thread_settings"))
	case "thread_rolled_back":
		s.emit(replay.Event{Kind: replay.Rewind, Count: int(payload.Get("num_turns").Int())})
	case "thread_name_updated":
		// The lowest rank lets a later name in the index replace it.
		s.about(replay.Facts{Title: payload.Text("thread_name"), TitleRank: replay.TitleSummarised})
	case "item_completed":
		item := reader.Split(payload.Get("item"))
		s.item(item.Text("type"), item, payload.Text("turn_id"))
	default:
		s.item(kind, payload, payload.Text("turn_id"))
	}
}

// contentFields names the field that holds what is said, for each kind of message.
var contentFields = map[string]string{
	"user_message": "message", "agent_message": "message", "UserMessage": "content", "AgentMessage": "content",
}

// item reads what has two forms: an event of its own, or an item in a paginated file.
func (s *step) item(kind string, item reader.Object, turnID string) {
	if field := contentFields[kind]; field == "content" {
		s.out.ExpectContent(item.Get(field))
	} else if field != "" {
		s.out.Expect(field, item.Has(field))
	}
	switch kind {
	case "user_message":
		s.promptEvent(item.Text("message"), reader.Images(item.Get("images")))
	case "UserMessage":
		texts, images := partsOf(item.Get("content"))
		s.promptEvent(strings.Join(texts, "\n\n"), images)
	case "agent_message":
		s.replyEvent([]string{item.Text("message")}, item.Text("phase"))
	case "AgentMessage":
		texts, _ := partsOf(item.Get("content"))
		s.replyEvent(texts, item.Text("phase"))
	case "entered_review_mode", "EnteredReviewMode":
		s.release()
		s.open(replay.Event{Kind: replay.Prompt, Text: strings.TrimSpace("/review " + item.Text("user_facing_hint")), Advertised: true})
		s.Turn.Reviewing = true
	case "exited_review_mode", "ExitedReviewMode":
		// The findings follow as a reply.
		s.Turn.Reviewing = false
	case "sub_agent_activity", "SubAgentActivity":
		if c := s.callOf(cmp.Or(item.Text("event_id"), item.Text("id"))); c != nil && item.Text("kind") == "started" {
			c.Outcome.Subagent = strings.Clone(item.Text("agent_thread_id"))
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
