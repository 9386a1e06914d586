package acp

import (
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

func (s step) update(update reader.Object) {
	kind := update.Text("sessionUpdate")
	if s.metadata(kind, update) {
		return
	}
	if kind == "user_message_chunk" || kind == "user_message" {
		s.userMessage(update)
		return
	}
	if s.Skip > 0 {
		s.Streaming = ""
		return
	}
	switch kind {
	case "agent_message_chunk", "agent_message":
		s.prose(replay.Message, update, kind == "agent_message")
	case "agent_thought_chunk", "agent_thought":
		s.prose(replay.Thinking, update, kind == "agent_thought")
	case "tool_call", "tool_call_update":
		s.toolCall(update, kind == "tool_call")
	case "plan", "plan_update":
		entries := update.Get("entries")
		if !entries.Exists() {
			entries = update.Get("plan").Get("entries")
		}
		s.work()
		s.Streaming = ""
		plan := &replay.Tool{Name: "Plan", Kind: replay.ToolTodo, Todos: reader.Todos(entries), NoResult: true}
		s.emit(replay.Event{Kind: replay.Call, Tool: plan})
	default:
		s.out.Unknown(s.raw)
	}
}

// metadata handles the updates that are not output, and reports whether this was one.
func (s step) metadata(kind string, update reader.Object) bool {
	switch kind {
	case "available_commands_update":
		event := replay.Event{Kind: replay.Commands, Join: replay.Replace}
		for _, name := range update.Get("availableCommands").Get("#.name").Array() {
			event.Names = append(event.Names, name.Str)
		}
		s.emit(event)
	case "session_info_update":
		if title := update.Text("title"); title != "" {
			s.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: title, TitleRank: replay.TitleGenerated}})
		}
	case "usage_update":
		// The cost is a running total, which restarts with the agent.
		if total := update.Get("cost").Get("amount").Num; total > 0 && total != s.USD && update.Get("cost").Get("currency").Str == "USD" {
			spent := total
			if total > s.USD {
				spent -= s.USD
			}
			s.USD = total
			s.emit(replay.Event{Kind: replay.Spent, Usage: &replay.Usage{Model: s.Model, USD: spent}})
		}
	case "config_option_update":
		s.useModel(modelOf(update))
	case "state_update":
		if update.Text("state") == "idle" && s.InTurn {
			s.stop(update.Text("stopReason"))
		}
	default:
		return kind == "current_mode_update"
	}
	return true
}

// userMessage reads an echo of the prompt, a replayed prompt, or one that
// reached the agent by another way.
func (s step) userMessage(update reader.Object) {
	s.out.ExpectContent(update.Get("content"))
	text, images := contentOf(update.Get("content").Array(), "\n\n")
	if s.InTurn && s.Prompted && strings.Contains(s.Echo, strings.TrimSpace(text)) {
		s.Echo = strings.Replace(s.Echo, strings.TrimSpace(text), "", 1)
		return
	}
	if s.startsLateReplay(text) {
		s.reopen(true)
	}
	s.Replayed = true
	continues := s.continues(replay.Prompt, update)
	if s.Skip > 0 && !continues {
		s.Skip--
	}
	event := replay.Event{Kind: replay.Prompt, Text: text, Images: images}
	switch {
	case s.Skip > 0:
	case s.InTurn && s.Prompted:
		event.MidTurn = true
		s.emit(event)
	case continues:
		event.Join = replay.Append
		s.emit(event)
	default:
		s.open(event)
		s.Asked++
	}
	s.Streaming, s.MessageID = replay.Prompt, update.Text("messageId")
}

func (s step) continues(kind replay.Kind, update reader.Object) bool {
	id := update.Text("messageId")
	return s.Streaming == kind && (id == "" || s.MessageID == "" || id == s.MessageID)
}

func (s step) prose(kind replay.Kind, update reader.Object, whole bool) {
	s.out.ExpectContent(update.Get("content"))
	event := replay.Event{Kind: kind}
	event.Text, event.Images = contentOf(update.Get("content").Array(), "")
	id := update.Text("messageId")
	switch {
	case whole && id != "":
		event.ID, event.Join = id, replay.Replace
	case !whole && s.continues(kind, update):
		event.Join = replay.Append
	case strings.TrimSpace(event.Text) == "" && len(event.Images) == 0:
		return
	default:
		event.ID = id
	}
	s.work()
	s.Streaming = kind
	if id != "" || event.Join == "" {
		s.MessageID = id
	}
	s.emit(event)
}
