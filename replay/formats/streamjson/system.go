package streamjson

import (
	"cmp"
	"fmt"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

func (s *step) system() {
	switch s.subtype {
	case "init":
		s.init()
	case "compact_boundary":
		s.emit(replay.Event{Kind: replay.Compaction})
	case "task_notification":
		s.notification()
	case "local_command_output":
		s.output(s.Get("content").Str)
	case "api_retry":
		s.ensureTurn()
		text := fmt.Sprintf("API error, retry %d of %d: %s", s.Get("attempt").Int(), s.Get("max_retries").Int(), s.failure)
		s.emit(replay.Event{Kind: replay.Note, Text: text})
	case "model_fallback", "model_refusal_fallback":
		s.emit(replay.Event{Kind: replay.Note, Text: s.Get("content").Str})
	case "task_started":
		if call := s.Get("tool_use_id").Str; s.Get("task_type").Str == "local_agent" && s.stream.Subagents[call] == nil {
			s.stream.AgentIDs[strings.Clone(call)] = strings.Clone(s.Get("task_id").Str)
		}
	default:
		s.out.Unknown(s.Raw)
	}
}

// init comes before each turn. One that comes before the last turn's result is a restart,
// unless the run is holding its results back until its background work is done.
func (s *step) init() {
	if s.Turn.Worked {
		ending := replay.Orphaned
		if s.Turn.Said && len(s.Wakers) > 0 {
			ending = replay.Clean
		}
		s.emit(replay.Event{Kind: replay.End, Ending: ending})
		s.Unreported.add(s.Turn.Answer)
		s.Turn = turn{}
	}
	commands, model := s.Get("slash_commands"), s.Get("model").Str
	if setup := replay.KeyOf(commands.Raw + model); setup != s.Setup {
		s.Setup = setup
		var names []string
		for _, name := range commands.ForEach {
			names = append(names, name.Str)
		}
		s.emit(replay.Event{Kind: replay.Commands, Join: replay.Replace, Names: names})
		s.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Dir: s.Get("cwd").Str, Model: claudecode.PlainModel(model)}})
	}
}

func (s *step) notification() {
	id, call, status := s.Get("task_id").Str, s.Get("tool_use_id").Str, s.Get("status").Str
	summary := s.Get("summary").Str
	switch _, inForeground := s.stream.Open[call]; {
	case id == "":
	case inForeground:
		// The call's own result follows, and says more.
	default:
		s.endSubagent(call, summary, status == "failed")
		event := reader.Task("Background task", cmp.Or(replay.Label(summary), "Task "+id), summary)
		event.Task.Status, event.Task.CallID = status, call
		if !s.announced(event) {
			s.wake(event)
		}
	}
}

// announced says whether a task's end has been shown. A system record and the
// message to the model can both report it.
func (s *step) announced(task replay.Event) bool {
	if task.Task.CallID == "" || task.Task.Status == "" {
		return false
	}
	key := replay.KeyOf(task.Task.CallID + task.Task.Status)
	if s.Notified.take(key) {
		return true
	}
	s.Notified.add(key)
	return false
}

// control reads the permission prompts among what the agent and its client ask each other.
func (s *step) control() {
	if call := s.Get("request.tool_use_id").Str; call != "" && s.Get("request.subtype").Str == "can_use_tool" {
		s.stream.Asked[strings.Clone(s.Get("request_id").Str)] = strings.Clone(call)
		s.inThreadOf(call).emit(replay.Event{Kind: replay.Permission, ID: call, Names: []string{"Allow", "Deny"}})
		return
	}
	request := s.Get("response.request_id").Str
	if call, asked := s.stream.Asked[request]; asked {
		delete(s.stream.Asked, request)
		decision := replay.Event{Kind: replay.Decision, ID: call, Text: "Allow"}
		if s.Get("response.response.behavior").Str != "allow" {
			decision.Text, decision.Outcome = "Deny", &replay.Outcome{Denied: true}
		}
		s.inThreadOf(call).emit(decision)
	}
}

// inThreadOf moves to the thread that made a call, which control records do not name.
func (s *step) inThreadOf(call string) *step {
	moved := *s
	moved.thread = cmp.Or(s.stream.Subagents[s.stream.Open[call]], s.stream.Main)
	return &moved
}
