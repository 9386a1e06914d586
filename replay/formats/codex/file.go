package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// file reads one rollout, or several that were joined end to end.
type file struct {
	Thread *thread

	path string
}

type thread struct {
	Head replay.Head
	Lineage
	Turn turn
	// Starts lists where each turn of the live history began.
	Starts []start
	// Running maps the hash of a command that outlived its script to that script's call.
	Running    map[uint64]string
	Dir, Model string
	// Cwd is the newest turn's folder, and Dir the first's.
	Cwd string
	// Tier and Searches go with the next count of tokens.
	Tier     string
	Searches int64
	// Total is the running count of tokens.
	Total usage
	// Bare says that records have no envelope. PromptEvents and ReplyEvents say
	// that messages are being written twice.
	Bare, PromptEvents, ReplyEvents bool
	// Began says that a record has followed the header, Used that there is a turn, and Worked that the model has run.
	Began, Used, Worked bool
	// Titled says that a stream, which holds no prompt, has been given a title.
	Titled bool
	// HeldInput and HeldReply are messages that wait for their event.
	HeldInput, HeldReply *held
	// Wakers arrived between turns, and belong to the next.
	Wakers []replay.Event
}

// held is a message that only the next record can explain.
type held struct {
	Raw string
	At  int64
}

// step is a record being read in its thread.
type step struct {
	*thread
	out *reader.Out
	raw string
	at  int64
	// ordinal is the record's place in the thread's history, in a paginated file.
	ordinal gjson.Result
}

// Record implements reader.Lines.
func (f *file) Record(line gjson.Result, out *reader.Out) {
	record := reader.Split(line)
	kind, payload := record.Text("type"), record.Get("payload")
	s := step{out: out, raw: line.Raw, at: reader.Time(record.Get("timestamp")), ordinal: record.Get("ordinal")}
	switch {
	case kind == "" && record.Get("thread_name").Exists():
		out.Title(record.Text("id"), record.Text("thread_name"))
	case kind == "session_meta":
		f.begin(s, reader.Split(payload))
	case kind == "" && record.Text("id") != "" && f.Thread == nil:
		f.begin(s, record)
		f.Thread.Bare = true
	case kind == "thread.started":
		f.enter(replay.Head{ID: record.Text("thread_id"), Streamed: true})
	case record.Text("record_type") == "state":
	default:
		if f.Thread == nil {
			f.enter(replay.Head{})
			f.Thread.Bare = !payload.Exists()
		}
		s.thread = f.Thread
		out.Touch(&s.Head, s.at)
		s.Began = true
		s.read(kind, record)
	}
}

func (s *step) read(kind string, record reader.Object) {
	payload := record.Get("payload")
	if noiseTypes[kind] || s.inherited(payload) {
		return
	}
	switch kind {
	case "response_item":
		s.responseItem(reader.Split(payload))
	case "event_msg":
		s.event(reader.Split(payload))
	case "turn_context":
		if payload.Get("service_tier").Exists() {
			s.useTier(payload)
		}
		if dir := payload.Get("cwd").Str; dir != "" && dir != s.Cwd && s.Dir != "" {
			s.Cwd = strings.Clone(dir)
		}
		if model := payload.Get("model").Str; model != "" && model != s.Model {
			s.Model = strings.Clone(model)
			s.about(replay.Facts{Model: model, Dir: payload.Get("cwd").Str})
		}
	case "compacted":
		s.compacted(payload.Get("message").Str)
	case "inter_agent_communication":
		s.wake(agentMessage(payload.Get("author").Str, payload.Get("content").Str))
	case "turn.started", "turn.completed", "turn.failed", "item.started", "item.updated", "item.completed", "error":
		s.execEvent(kind, record)
	default:
		s.responseItem(record)
	}
}

// begin reads a header: a new thread's, a revision of it, or a copy of an ancestor's.
func (f *file) begin(s step, meta reader.Object) {
	head, t := headOf(meta), f.Thread
	switch {
	case t != nil && head.ID == t.Head.ID:
		s.thread = t
		s.rewindToHeader()
	case t != nil && (!t.Began || slices.Contains(t.Ancestors, head.ID)):
		t.descendFrom(head.ID, meta.Text("forked_from_id"))
		return
	default:
		f.enter(head)
		f.Thread.Lineage = lineageOf(f.Thread.Head, meta, s.at)
	}
	s.thread = f.Thread
	s.about(replay.Facts{Dir: meta.Text("cwd"), Branch: meta.Get("git").Get("branch").Str})
}

func (f *file) enter(head replay.Head) {
	if f.Thread != nil && f.Thread.Head.ID == head.ID {
		return
	}
	head.ID = cmp.Or(head.ID, idInName(f.path))
	head.Agent, head.AgentName, head.Surface = agent, "Codex", cmp.Or(head.Surface, replay.Main)
	// The index of names knows a thread by its id.
	head.Leaf = head.ID
	f.Thread = &thread{Head: head}
}

func idInName(path string) string {
	const prefix = "rollout-2006-01-02T15-04-05-"
	stem, _, _ := strings.Cut(filepath.Base(path), ".json")
	if strings.HasPrefix(stem, "rollout-") && len(stem) > len(prefix) {
		id, _, _ := strings.Cut(stem[len(prefix):], "_")
		return id
	}
	return stem
}

func (s *step) emit(event replay.Event) {
	event.At = cmp.Or(event.At, s.at)
	s.out.Emit(&s.Head, event)
}

func (s *step) about(facts replay.Facts) {
	s.Cwd = cmp.Or(strings.Clone(facts.Dir), s.Cwd)
	s.Dir = cmp.Or(s.Dir, s.Cwd)
	s.emit(replay.Event{Kind: replay.About, Facts: &facts})
}

// skip passes over a record that nothing reads.
func (s *step) skip(kind string) {
	if !noiseTypes[kind] {
		s.out.Unknown(s.raw)
	}
}
