package pi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// bookkeeping is settings, changes to what the model is sent, and the events of --mode json that others repeat.
var bookkeeping = []string{
	"thinking_level_change", "custom", "label", "context_edit",
	"agent_start", "agent_end", "agent_settled", "turn_start", "turn_end", "message_start", "message_update", "queue_update",
	"tool_execution_start", "tool_execution_update", "tool_execution_end", "bash_execution_update", "entry_appended",
	"auto_retry_start", "auto_retry_end", "compaction_start", "thinking_level_changed",
	"summarization_retry_scheduled", "summarization_retry_attempt_start", "summarization_retry_finished",
}

// session reads the entries that follow one header.
type session struct {
	Head  *replay.Head
	Trail reader.Trail
	// Leaf is the newest entry. An entry with another parent starts a branch.
	Leaf string
	// Busy says that the agent owes a reply.
	Busy bool
	// ResultAt is when the newest message was written, if it is a tool result.
	ResultAt int64
	// Model is the one in use, which also writes summaries.
	Model string
	// Edits holds the paths of the edits that have not come back, by call id.
	Edits map[string]string

	path string
}

// entry is one line, split in a single pass and being read.
type entry struct {
	*session
	line, parent, message gjson.Result
	kind, id              string
	at                    int64
	out                   *reader.Out
}

// Record implements reader.Lines.
func (s *session) Record(line gjson.Result, out *reader.Out) {
	o := reader.Split(line)
	e := entry{
		session: s, line: line, out: out,
		kind: o.Text("type"), id: o.Text("id"), parent: o.Get("parentId"), at: reader.Time(o.Get("timestamp")), message: o.Get("message"),
	}
	if e.kind == "session" {
		s.begin(e.id)
		e.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Dir: line.Get("cwd").Str}})
		out.ExpectVersion(line.Get("version"), newestVersion)
		return
	}
	if s.Head == nil {
		s.begin("")
	}
	out.Touch(s.Head, e.at)
	e.read()
}

func (s *session) begin(id string) {
	name := reader.Stem(s.path)
	id = cmp.Or(id, name[strings.LastIndex(name, "_")+1:], agent)
	if s.Head != nil && id == s.Head.ID {
		return
	}
	*s = session{path: s.path, Head: reader.NewHead(agent, "Pi", id, "")}
}

func (e *entry) read() {
	if e.kind == "branch_summary" {
		// It sums up the branch that is being left, so it goes at that branch's end.
		e.summary(e.line)
	}
	e.followBranch()
	switch e.kind {
	case "message", "message_end":
		e.readMessage()
	case "compaction":
		e.summary(e.line)
	case "compaction_end":
		e.summary(e.line.Get("result"))
	case "usage":
		e.spend(splitMessage(e.line))
	case "model_change":
		e.Model = strings.Clone(e.line.Get("modelId").Str)
	case "custom_message":
		e.custom(splitMessage(e.line))
	case "session_info", "session_info_changed":
		e.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: e.line.Get("name").Str, TitleRank: replay.TitleChosen}})
	default:
		if e.kind != "branch_summary" && !slices.Contains(bookkeeping, e.kind) {
			e.out.Unknown(e.line.Raw)
		}
	}
	if e.id != "" {
		e.Leaf = e.id
		e.Trail.Mark(e.id, e.Trail.Current)
	}
}

func (e *entry) summary(record gjson.Result) {
	if record.IsObject() {
		e.emit(replay.Event{Kind: replay.Compaction, Text: record.Get("summary").Str})
		e.spend(splitMessage(record))
	}
}

// followBranch rewinds to the entry's parent. A parent that the file lacks was on a damaged line.
func (e *entry) followBranch() {
	if !e.parent.Exists() || e.parent.Str == e.Leaf {
		return
	}
	if turn, found := e.Trail.Find(e.parent.Str); found || e.parent.Type == gjson.Null {
		e.Busy, e.ResultAt = false, 0
		if turn != e.Trail.Current {
			e.emit(e.Trail.Rewind(turn))
		}
	}
}

func (e *entry) emit(event replay.Event) {
	event.At, event.Opener = e.at, e.Trail.Late(e.Trail.Current)
	e.out.Emit(e.Head, event)
}

func (e *entry) open(event replay.Event) {
	// Version 1 has no ids.
	if event.ID = e.id; e.id == "" && e.at != 0 {
		event.ID = strconv.FormatInt(e.at, 36)
	}
	if !event.MidTurn {
		e.Trail.Open(event.ID)
		e.Edits = nil
	}
	e.Busy = event.Kind == replay.Prompt
	e.emit(event)
}
