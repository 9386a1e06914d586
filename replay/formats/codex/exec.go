package codex

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// execEvent reads a line of `codex exec --json`, which has no prompts and no clock.
func (s *step) execEvent(kind string, record reader.Object) {
	switch kind {
	case "turn.started":
		s.startTurn("")
	case "turn.completed":
		if !s.Turn.Opened {
			s.open(replay.Event{Kind: replay.Prompt})
		}
		// The usage is the thread's running total.
		if spent := s.advance(usageOf(record.Get("usage"))); spent != (usage{}) {
			s.spend(spent, true)
		}
		s.endTurn(replay.Clean)
	case "turn.failed":
		s.fail(record.Get("error").Get("message").Str)
		s.endTurn(replay.Clean)
	case "error":
		if message := record.Text("message"); strings.HasPrefix(message, "Reconnecting") {
			s.work(replay.Event{Kind: replay.Note, Text: message})
		} else {
			s.fail(message)
		}
	default:
		s.execItem(reader.Split(record.Get("item")), kind == "item.completed")
	}
}

func (s *step) execItem(item reader.Object, finished bool) {
	kind, id := cmp.Or(item.Text("type"), item.Text("item_type")), item.Text("id")
	if describe := execReports[kind]; describe != nil {
		s.showReport(id, describe(item), finished)
		return
	}
	switch text := item.Text("text"); {
	case !finished:
	case kind == "agent_message", kind == "assistant_message", kind == "plan":
		s.out.Expect("text", item.Has("text"))
		s.say(text, strings.HasPrefix(item.Text("phase"), "final"))
		if !s.Titled {
			s.Titled = true
			s.about(reader.ReplyTitle(text))
		}
	case kind == "reasoning":
		s.work(replay.Event{Kind: replay.Thinking, Text: text})
	case kind == "error":
		if s.Turn.Opened {
			s.emit(replay.Event{Kind: replay.Note, Text: item.Text("message")})
		}
	default:
		s.out.Unknown(s.raw)
	}
}

var execReports = map[string]func(reader.Object) report{
	"command_execution": commandReport,
	"file_change":       changeReport,
	"mcp_tool_call":     mcpReport,
	"collab_tool_call":  collabReport,
	"todo_list":         todoReport,
	"web_search":        func(item reader.Object) report { return report{tool: webSearch(item)} },
}

func todoReport(item reader.Object) report {
	tool := &replay.Tool{Name: "update_plan", Kind: replay.ToolTodo, Todos: reader.Todos(item.Get("items")), NoResult: true}
	return report{tool: tool}
}

func collabReport(item reader.Object) report {
	prompt := item.Text("prompt")
	tool := &replay.Tool{Name: item.Text("tool"), Kind: replay.ToolOther, Target: replay.Label(prompt)}
	outcome := statusOf(item)
	if tool.Name == "spawn_agent" {
		tool.Kind, tool.Body, outcome.Subagent = replay.ToolSubagent, prompt, item.Get("receiver_thread_ids").Get("0").Str
	}
	return report{tool: tool, output: textOf(item.Get("agents_states").Get("@values.#.message"), "\n\n"), outcome: reader.Notable(outcome)}
}
