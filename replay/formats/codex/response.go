package codex

import (
	"cmp"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// responseItem reads what the model saw or produced.
func (s *step) responseItem(item object) {
	id := cmp.Or(item.text("call_id"), item.text("id"))
	switch kind := item.text("type"); kind {
	case "message":
		s.message(item)
	case "agent_message":
		s.wake(agentMessage(item.text("author"), textOf(item.get("content"), "\n")))
	case "reasoning":
		if text := cmp.Or(textOf(item.get("content"), "\n\n"), textOf(item.get("summary"), "\n\n")); text != "" {
			s.work(replay.Event{Kind: replay.Thinking, Text: text})
		}
	case "function_call":
		s.startCall(id, item.text("name"), argumentsOf(item.get("arguments")))
	case "custom_tool_call":
		s.startCall(id, item.text("name"), item.get("input"))
	case "local_shell_call":
		s.startCall(id, "shell", item.get("action"))
	case "tool_search_call":
		s.startCall(id, "tool_search", argumentsOf(item.get("arguments")))
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		s.finishCall(ResultEvent(id, item.get("output")))
	case "tool_search_output":
		s.finishCall(replay.Event{Kind: replay.Result, ID: id, Text: textOf(item.get("tools").Get("#.name"), "\n")})
	case "web_search_call":
		s.work(replay.Event{Kind: replay.Call, ID: id, Tool: webSearch(item)})
	case "image_generation_call":
		id = cmp.Or(id, kind)
		s.work(replay.Event{Kind: replay.Call, ID: id, Tool: &replay.Tool{Name: "image_generation", Kind: replay.ToolOther, Target: item.text("revised_prompt")}})
		s.emit(replay.Event{Kind: replay.Result, ID: id, Images: reader.AppendImage(nil, item.text("result"))})
	default:
		s.skip(kind)
	}
}

func (s *step) message(item object) {
	switch item.text("role") {
	case "user":
		s.input(item.get("content"))
	case "assistant":
		s.replyItem(item)
	case "developer", "system":
		// Instructions to the model are noise.
	default:
		s.out.Unknown(s.raw)
	}
}

// argumentsOf parses arguments that were written as JSON in a string.
func argumentsOf(value gjson.Result) gjson.Result {
	if value.Type == gjson.String && gjson.Valid(value.Str) {
		return gjson.Parse(value.Str)
	}
	return value
}

// itemIn returns the item of a held record.
func itemIn(h *held) object {
	record := split(gjson.Parse(h.Raw))
	if payload := record.get("payload"); payload.Exists() {
		return split(payload)
	}
	return record
}

// release settles the messages whose event never came.
func (s *step) release() {
	if input := s.HeldInput; input != nil {
		s.HeldInput = nil
		s.unechoedInput(input)
	}
	if reply := s.HeldReply; reply != nil {
		s.HeldReply = nil
		s.reply(itemIn(reply))
	}
}
