package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// responseItem reads what the model saw or produced.
func (s *step) responseItem(item reader.Object) {
	id := cmp.Or(item.Text("call_id"), item.Text("id"))
	kind := item.Text("type")
	s.Turn.Spoke = kind == "message" && item.Text("role") == "assistant"
	s.Turn.Called = s.Turn.Called || strings.HasSuffix(kind, "_call") && kind != "web_search_call"
	switch kind {
	case "message":
		s.message(item)
	case "agent_message":
		s.wake(agentMessage(item.Text("author"), textOf(item.Get("content"), "\n")))
	case "reasoning":
		if text := cmp.Or(textOf(item.Get("content"), "\n\n"), textOf(item.Get("summary"), "\n\n")); text != "" {
			s.work(replay.Event{Kind: replay.Thinking, Text: text})
		}
	case "function_call":
		s.startCall(id, item.Text("name"), argumentsOf(item.Get("arguments")))
	case "custom_tool_call":
		s.startCall(id, item.Text("name"), item.Get("input"))
	case "local_shell_call":
		s.startCall(id, "shell", item.Get("action"))
	case "tool_search_call":
		s.startCall(id, "tool_search", argumentsOf(item.Get("arguments")))
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		s.finishCall(ResultEvent(id, item.Get("output")))
	case "tool_search_output":
		s.finishCall(replay.Event{Kind: replay.Result, ID: id, Text: textOf(item.Get("tools").Get("#.name"), "\n")})
	case "web_search_call":
		// Opening a page, or finding text in one, is free.
		if item.Get("action").Get("type").Str == "search" {
			s.Searches++
		}
		s.work(replay.Event{Kind: replay.Call, ID: id, Tool: webSearch(item)})
	case "image_generation_call":
		id = cmp.Or(id, kind)
		tool := &replay.Tool{Name: "image_generation", Kind: replay.ToolOther, Target: item.Text("revised_prompt")}
		s.work(replay.Event{Kind: replay.Call, ID: id, Tool: tool})
		s.emit(replay.Event{Kind: replay.Result, ID: id, Images: reader.AppendImage(nil, item.Text("result"))})
	default:
		s.skip(kind)
	}
}

func (s *step) message(item reader.Object) {
	s.out.ExpectContent(item.Get("content"))
	switch item.Text("role") {
	case "user":
		s.input(item.Get("content"))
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
func itemIn(h *held) reader.Object {
	record := reader.Split(gjson.Parse(h.Raw))
	if payload := record.Get("payload"); payload.Exists() {
		return reader.Split(payload)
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
