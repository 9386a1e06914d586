package codex

import (
	"cmp"
	"strings"

	"turnfold/replay"
)

// execEvent reads a line of `codex exec --json`, which has no prompts and no clock.
func (s *step) execEvent(kind string, record object) {
	switch kind {
	case "turn.started":
		s.startTurn("")
	case "turn.completed":
		if !s.Turn.Opened {
			s.open(replay.Event{Kind: replay.Prompt})
		}
		// The usage is the thread's running total.
		if spent := s.advance(usageOf(record.get("usage"))); spent != (usage{}) {
			s.spend(spent)
		}
		s.endTurn(replay.Clean)
	case "turn.failed":
		s.fail(record.get("error").Get("message").Str)
		s.endTurn(replay.Clean)
	case "error":
		if message := record.text("message"); strings.HasPrefix(message, "Reconnecting") {
			s.work(replay.Event{Kind: replay.Note, Text: message})
		} else {
			s.fail(message)
		}
	default:
		s.execItem(split(record.get("item")), kind == "item.completed")
	}
}

func (s *step) execItem(item object, finished bool) {
	kind, id := cmp.Or(item.text("type"), item.text("item_type")), item.text("id")
	if describe := execReports[kind]; describe != nil {
		s.showReport(id, describe(item), finished)
		return
	}
	switch text := item.text("text"); {
	case !finished:
	case kind == "agent_message", kind == "assistant_message", kind == "plan":
		s.say(text, false)
		if !s.Titled {
			s.Titled = true
			s.about(replay.Facts{Title: replay.Label(text), TitleRank: replay.TitleSummarised})
		}
	case kind == "reasoning":
		s.work(replay.Event{Kind: replay.Thinking, Text: text})
	case kind == "error" && s.Turn.Opened:
		s.emit(replay.Event{Kind: replay.Note, Text: item.text("message")})
	case kind == "error":
		s.out.Drop(s.raw)
	default:
		s.out.Unknown(s.raw)
	}
}

var execReports = map[string]func(object) report{
	"command_execution": commandReport,
	"file_change":       changeReport,
	"mcp_tool_call":     mcpReport,
	"collab_tool_call":  collabReport,
	"todo_list":         todoReport,
	"web_search":        func(item object) report { return report{tool: webSearch(item)} },
}

func todoReport(item object) report {
	tool := &replay.Tool{Name: "update_plan", Kind: replay.ToolTodo, NoResult: true}
	for _, entry := range item.get("items").ForEach {
		todo := replay.Todo{Text: entry.Get("text").Str}
		if entry.Get("completed").Bool() {
			todo.Status = "completed"
		}
		tool.Todos = append(tool.Todos, todo)
	}
	return report{tool: tool}
}

func collabReport(item object) report {
	prompt := item.text("prompt")
	tool := &replay.Tool{Name: item.text("tool"), Kind: replay.ToolOther, Target: replay.Label(prompt)}
	outcome := statusOf(item)
	if tool.Name == "spawn_agent" {
		tool.Kind, tool.Body, outcome.Subagent = replay.ToolSubagent, prompt, item.get("receiver_thread_ids").Get("0").Str
	}
	return report{tool: tool, output: textOf(item.get("agents_states").Get("@values.#.message"), "\n\n"), outcome: unlessPlain(outcome)}
}
