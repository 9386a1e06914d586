package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// log reads the events that follow one session.start.
type log struct {
	Main *thread
	// Subagents write inline, and are keyed by agent id.
	Subagents map[string]*thread
	// Calls holds those that have not come back, by id.
	Calls map[string]openCall
	// Requests maps each open permission request to its call.
	Requests map[string]string
	Meter    meter
	Title    string
	// Repeating says that the log has started over, and not yet got past what was read.
	Repeating bool

	path string
}

type thread struct {
	Head replay.Head
	// Prompt is a subagent's, from its call. It is held in case the subagent does not record it.
	Prompt string `json:",omitempty"`
	// Busy says that the turn has not ended.
	Busy bool `json:",omitempty"`
	// Said and Called say what the current model call has produced.
	Said   bool `json:",omitempty"`
	Called bool `json:",omitempty"`
	// Model is the one that replied last, and Thought the hash of the newest reasoning.
	Model   string `json:",omitempty"`
	Thought uint64 `json:",omitempty"`
}

// step is an event being read in its thread.
type step struct {
	*log
	*thread
	raw, kind, id string
	at            int64
	data          reader.Object
	out           *reader.Out
}

// Record implements reader.Lines.
func (l *log) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	s := step{log: l, raw: line.Raw, out: out, kind: record.Text("type"), id: record.Text("id"), at: reader.Time(record.Get("timestamp"))}
	data := record.Get("data")
	if s.kind == "session.start" {
		l.begin(data.Get("sessionId").Str)
	} else if l.Main == nil {
		l.begin("")
	}
	l.Repeating = l.Repeating && s.at != 0 && s.at <= l.Main.Head.UpdatedAt
	out.Touch(&l.Main.Head, s.at)
	if l.Repeating || record.Get("ephemeral").Bool() || isBookkeeping(s.kind) {
		return
	}
	s.data = reader.Split(data)
	subagent := cmp.Or(record.Text("agentId"), s.data.Text("parentToolCallId"))
	if strings.HasPrefix(s.kind, "subagent.") {
		subagent = cmp.Or(subagent, s.data.Text("toolCallId"))
	}
	s.thread = l.threadOf(subagent)
	s.Head.Activity = ""
	s.read()
}

func (l *log) begin(id string) {
	if id == "" {
		if id = reader.Stem(l.path); filepath.Base(l.path) == eventsFile {
			id = filepath.Base(filepath.Dir(l.path))
		}
	}
	if l.Main != nil && l.Main.Head.ID == id {
		l.Repeating = true
		return
	}
	*l = log{
		path: l.path, Subagents: map[string]*thread{}, Calls: map[string]openCall{}, Requests: map[string]string{},
		Main: &thread{Head: *reader.NewHead(agent, "Copilot CLI", id, "")},
	}
}

func (l *log) threadOf(subagent string) *thread {
	if subagent == "" {
		return l.Main
	}
	if l.Subagents[subagent] == nil {
		head := reader.NewHead(agent, l.Main.Head.AgentName, "agent-"+subagent, l.Main.Head.ID)
		head.CallID = strings.Clone(subagent)
		l.Subagents[head.CallID] = &thread{Busy: true, Head: *head}
	}
	return l.Subagents[subagent]
}

func (s *step) read() {
	switch family, _, _ := strings.Cut(s.kind, "."); {
	case s.kind == "user.message":
		s.user()
	case s.kind == "system.notification":
		s.notification()
	case s.kind == "abort":
		s.end(replay.Stopped, "")
	case family == "assistant":
		s.assistant()
	case family == "tool", family == "permission":
		s.tool()
	case family == "session":
		s.session()
	case family == "subagent":
		s.subagent()
	default:
		s.out.Unknown(s.raw)
	}
}

func (s *step) emit(event replay.Event) {
	if prompt := s.Prompt; prompt != "" && event.Kind != replay.About {
		if s.Prompt = ""; event.Kind != replay.Prompt {
			s.emit(replay.Event{Kind: replay.Prompt, ID: s.Head.CallID, Text: prompt})
		}
	}
	event.At = s.at
	s.out.Emit(&s.Head, event)
}

func (s *step) about(facts replay.Facts) { s.emit(replay.Event{Kind: replay.About, Facts: &facts}) }

// end leaves a finished turn alone, since errors and aborts also happen between turns.
func (s *step) end(ending replay.Ending, text string) {
	if !s.Busy {
		return
	}
	s.Busy, s.Said, s.Called = false, false, false
	s.emit(replay.Event{Kind: replay.End, Ending: ending, Text: text})
}
