package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// copyTime is how long writing a copy of the parent's history may take.
const copyTime = time.Second

// Lineage is where a thread's history came from. A fork shows what it copied,
// as Codex does. A subagent does not, since that is its parent's work.
type Lineage struct {
	// Ancestors are the threads that it was forked from, nearest first.
	Ancestors []string
	// FirstOwn is the ordinal that a subagent's own records start at, if the header says.
	FirstOwn int64
	// Copying says that a subagent's records are still its parent's.
	Copying bool
	// CopiedBy is the time when the copy must be over. It only counts until a turn id turns up.
	CopiedBy int64
}

func headOf(meta reader.Object) replay.Head {
	head := replay.Head{ID: strings.Clone(meta.Text("id"))}
	source := meta.Get("source").Get("subagent")
	parent := cmp.Or(meta.Text("parent_thread_id"), reader.First(source, "thread_spawn.parent_thread_id"))
	if parent == "" && !source.Exists() {
		return head
	}
	// A subagent's own subagents share the id of the session at the top.
	if top := meta.Text("session_id"); top != "" && top != head.ID {
		parent = top
	}
	head.Surface, head.Parent = replay.Subagent, strings.Clone(parent)
	return head
}

func lineageOf(head replay.Head, meta reader.Object, at int64) Lineage {
	var l Lineage
	l.descendFrom(meta.Text("forked_from_id"))
	if head.Surface == replay.Subagent {
		l.FirstOwn = meta.Get("subagent_history_start_ordinal").Int()
		l.Copying = len(l.Ancestors) > 0 && sortsByTime(head.ID)
		l.CopiedBy = at + copyTime.Milliseconds()
	}
	return l
}

func (l *Lineage) descendFrom(ids ...string) {
	for _, id := range ids {
		if id != "" && !slices.Contains(l.Ancestors, id) {
			l.Ancestors = append(l.Ancestors, strings.Clone(id))
		}
	}
}

// inherited says whether a subagent's record is a copy of its parent's. A copy
// gets new timestamps, but its turns keep ids that are older than the thread's.
func (s *step) inherited(payload gjson.Result) bool {
	if s.Head.Surface != replay.Subagent {
		return false
	}
	var id string
	kind := payload.Get("type").Str
	starts := kind == "task_started" || kind == "turn_started"
	if starts {
		id = payload.Get("turn_id").Str
	}
	switch {
	case sortsByTime(id) && sortsByTime(s.Head.ID):
		s.Copying, s.CopiedBy, s.FirstOwn = id[:uuidClock] < s.Head.ID[:uuidClock], 0, 0
	case s.FirstOwn > 0 && s.ordinal.Exists():
		s.Copying = s.ordinal.Int() < s.FirstOwn
	case starts, s.CopiedBy != 0 && s.at > s.CopiedBy:
		s.Copying = false
	}
	if s.Copying && kind == "token_count" {
		s.advance(usageOf(payload.Get("info.total_token_usage")))
	}
	return s.Copying
}

// uuidClock is the length of the time at the start of a version 7 UUID.
const uuidClock = len("019e7583-0b33")

func sortsByTime(id string) bool { return len(id) == 36 && id[uuidClock:uuidClock+2] == "-7" }
