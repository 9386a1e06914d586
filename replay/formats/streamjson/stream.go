package streamjson

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/claudecode"
	"turnfold/replay/formats/reader"
)

const maxEarlyPrompts = 16

// stream reads the output of one run, or of several in a row.
type stream struct {
	Main *thread
	// Subagents holds the running ones by the id of the call that started each.
	Subagents map[string]*thread
	// AgentIDs maps a call to its subagent's id, which that subagent's own file has too.
	AgentIDs map[string]string
	// Open maps each call that has not come back to the call whose subagent made it, or to "".
	Open map[string]string
	// Asked maps permission requests to their calls.
	Asked map[string]string
	// Early holds the prompts that a logger saw before the session had an id.
	Early []string
	Meter meter

	path string
}

type thread struct {
	Head replay.Head
	Turn turn
	// Used says that the thread has a turn, and Titled that it has a prompt or a title.
	Used, Titled bool
	// Wakers are notifications that came between turns. They open one only if work follows.
	Wakers []replay.Event
	// Sent are prompts that may yet be echoed, and Notified the tasks that were reported once.
	Sent, Notified recent
	// Unreported holds the Answer of each turn that another followed before its result came.
	Unreported recent
	// Setup hashes the advertised commands and the model, which each turn repeats.
	Setup uint64
}

// turn is what has happened since the last result.
type turn struct {
	Opened, Worked bool
	// Said says that the newest output was a message, or a command's own.
	Said bool
	// Answer hashes that message.
	Answer uint64
	// Settled says that a rejection, an interruption or an error has already ended it.
	Settled bool
}

// step is a record being read in its thread.
type step struct {
	*record
	*thread
	stream *stream
	out    *reader.Out
}

func newStream(path string) *stream {
	return &stream{
		Subagents: map[string]*thread{}, AgentIDs: map[string]string{}, Open: map[string]string{}, Asked: map[string]string{}, path: path,
	}
}

// Record implements reader.Lines.
func (f *stream) Record(line gjson.Result, out *reader.Out) {
	r := split(line)
	isControl := strings.HasPrefix(r.kind, "control_")
	switch {
	case noise[r.kind], r.kind == "system" && noise[r.subtype]:
		if f.Main != nil {
			out.Touch(&f.Main.Head, r.at)
		}
		return
	case f.Main == nil && isControl:
		return
	case f.Main == nil && r.sent && len(f.Early) < maxEarlyPrompts:
		f.Early = append(f.Early, line.Raw)
		return
	}
	s := step{record: r, thread: f.threadOf(r, out), stream: f, out: out}
	out.Touch(&s.Head, r.at)
	switch {
	case r.kind == "assistant":
		s.assistant()
	case r.kind == "user":
		s.user()
	case r.kind == "system":
		s.system()
	case r.kind == "result":
		s.result()
	case isControl:
		s.control()
	default:
		out.Unknown(line.Raw)
	}
}

func (f *stream) threadOf(r *record, out *reader.Out) *thread {
	// What a client sends may carry a made-up id, and only an init starts another session.
	if f.Main == nil || r.subtype == "init" && r.session != "" && r.session != f.Main.Head.ID {
		id := cmp.Or(r.session, reader.Stem(f.path))
		head := replay.Head{
			ID: strings.Clone(id), Agent: claudecode.Agent, AgentName: claudecode.AgentName, Surface: replay.Main, Streamed: true,
		}
		f.Main, f.Meter = &thread{Head: head}, meter{}
		early := f.Early
		f.Early = nil
		for _, line := range early {
			f.Record(gjson.Parse(line), out)
		}
	}
	if r.call == "" {
		return f.Main
	}
	t := f.Subagents[r.call]
	if t == nil {
		t = &thread{Head: f.Main.Head}
		t.Head.CallID, t.Head.Parent, t.Head.Surface, t.Head.UpdatedAt = strings.Clone(r.call), f.Main.Head.ID, replay.Subagent, 0
		t.Head.ID = "agent-" + cmp.Or(f.AgentIDs[r.call], r.call)
		delete(f.AgentIDs, r.call)
		f.Subagents[t.Head.CallID] = t
		if title := r.Get("task_description").Str; title != "" {
			out.Emit(&t.Head, replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: title, TitleRank: replay.TitleGenerated}})
		}
	}
	return t
}

func (s *step) emit(event replay.Event) {
	event.At = cmp.Or(event.At, s.at)
	s.out.Emit(&s.Head, event)
}

// open sends an opener, and then the notifications that were waiting for a turn.
func (s *step) open(event replay.Event) {
	if !event.MidTurn || !s.Turn.Opened {
		s.Turn = turn{Opened: true}
	}
	event.ID, s.Used = cmp.Or(event.ID, s.uuid), true
	s.emit(event)
	s.deliverWakers()
}

func (s *step) deliverWakers() {
	for _, waker := range s.Wakers {
		waker.MidTurn = true
		s.emit(waker)
	}
	s.Wakers = nil
}

// ensureTurn starts a turn for work whose prompt the stream leaves out.
func (s *step) ensureTurn() {
	switch {
	case s.Turn.Opened:
		s.deliverWakers()
	case len(s.Wakers) > 0:
		first := s.Wakers[0]
		s.Wakers = s.Wakers[1:]
		s.open(first)
	case s.Used:
		// With no opener the work would join the turn before.
		s.open(replay.Event{Kind: replay.Prompt})
	default:
		s.Turn.Opened, s.Used = true, true
	}
}

// wake holds a notification back after a message, which may have been the turn's last.
func (s *step) wake(event replay.Event) {
	event.ID, event.At, event.MidTurn = s.uuid, s.at, s.Turn.Opened && !s.Turn.Said
	if event.MidTurn {
		s.emit(event)
	} else {
		s.Wakers = append(s.Wakers, event)
	}
}

func (s *step) endTurn(ending replay.Ending, text string) {
	if !s.Turn.Opened {
		s.ensureTurn()
	}
	s.Turn.Settled = true
	s.emit(replay.Event{Kind: replay.End, Ending: ending, Text: text})
}
