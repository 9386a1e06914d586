package claudecode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// file reads one transcript, which holds a main thread, sidechains, or both.
type file struct {
	// Threads is keyed by agent id. The main thread's is empty.
	Threads map[string]*thread
	Tree    tree
	Openers []opener
	// Summaries holds titles until their leaf turns up.
	Summaries map[string]string

	path, stem string
	// record is the one being read. It is large, and so is used again.
	record record
}

// opener is a record that opened a turn or, with no ID, the start of a thread.
type opener struct {
	ID     string `json:",omitempty"`
	Thread string `json:",omitempty"`
}

type thread struct {
	Head        replay.Head
	Key         string
	Dir, Branch string
	// Current is the newest opener's position, and Prompted that of the newest prompt or shell command.
	Current, Prompted int
	// Restarted says that a root has come since the last input. Unlinked says that
	// even replies name no parent, so that a root means nothing.
	Restarted, Unlinked bool
	// Unseen is a sidechain that is not part of the chat. Its only trace is its tokens.
	Unseen bool
	// Busy says that the agent owes a reply to a prompt or a tool result.
	Busy bool
	// SentBack says that a stop hook has just refused the agent's stop.
	SentBack bool
	// Delivered balances the two records that can report one mid-turn message.
	Delivered map[uint64]int
	// Spent hashes the usage reported last, which each fragment repeats.
	Spent uint64
}

// step is a record being read in its thread.
type step struct {
	*record
	file   *file
	thread *thread
	out    *reader.Out
	// under is the record's node. Openers change it.
	under node
}

func newFile(path string) *file {
	return &file{
		Threads: map[string]*thread{}, Tree: tree{Recent: nodes{}}, Summaries: map[string]string{},
		path: path, stem: reader.Stem(path),
	}
}

// Record implements reader.Lines.
func (f *file) Record(line gjson.Result, out *reader.Out) { f.read(line.Raw, owned, out) }

// Borrow implements reader.Borrower.
func (f *file) Borrow(line string, out *reader.Out) { f.read(line, strings.Clone, out) }

func owned(text string) string { return text }

func (f *file) read(line string, keep func(string) string, out *reader.Out) {
	r := &f.record
	r.split(line, keep)
	if _, repeated := f.Tree.find(r.uuid); repeated {
		return
	}
	switch {
	case r.kind == "summary":
		f.summary(r, out)
		return
	case r.uuid == "" && isBookkeeping(r.kind):
		return
	case r.uuid == "" && r.session == "" && !r.message.Exists():
		out.Unknown(keep(line))
		return
	}
	s := step{record: r, file: f, out: out, thread: f.threadOf(r, out)}
	s.under = nodeUnder(s.thread.Current)
	if parent, known := f.Tree.find(r.parent); known && f.Openers[parent.opener()].Thread == s.thread.Key {
		s.under = parent
	}
	s.read()
	if r.uuid != "" {
		f.Tree.put(r.uuid, s.under)
	}
}

func (s *step) read() {
	t := s.thread
	s.out.Touch(&t.Head, s.at)
	s.noteRoot()
	if t.Dir == "" && s.dir != "" || s.branch != "" && s.branch != t.Branch {
		t.Dir, t.Branch = cmp.Or(t.Dir, s.dir), cmp.Or(s.branch, t.Branch)
		s.about(replay.Facts{Dir: t.Dir, Branch: t.Branch})
	}
	if title, pending := s.file.Summaries[s.uuid]; pending {
		delete(s.file.Summaries, s.uuid)
		s.about(replay.Facts{Title: title, TitleRank: replay.TitleSummarised})
	}
	switch {
	case s.kind == "assistant":
		t.Head.Leaf, t.Head.Activity = s.uuid, ""
		s.assistant()
	case t.Unseen, isBookkeeping(s.kind):
	case s.kind == "user":
		t.Head.Leaf, t.Head.Activity = s.uuid, ""
		s.user()
	case s.kind == "system":
		s.system()
	case s.kind == "attachment":
		s.attached()
	case s.kind == "queue-operation":
		s.queued()
	case s.kind == "cost-state":
		t.Head.Activity = replay.Gone
		s.bill()
	case s.kind == "custom-title":
		s.about(replay.Facts{Title: s.Get("customTitle").Str, TitleRank: replay.TitleChosen})
	case s.kind == "ai-title":
		s.about(replay.Facts{Title: s.Get("aiTitle").Str, TitleRank: replay.TitleGenerated})
	default:
		s.out.Unknown(s.Raw)
	}
}

func (s *step) about(facts replay.Facts) {
	s.out.Emit(&s.thread.Head, replay.Event{Kind: replay.About, At: s.at, Facts: &facts})
}

// emit sends an event to the turn that the record descends from.
func (s *step) emit(event replay.Event) {
	s.under &^= continued | reusable
	if opener := s.under.opener(); opener != s.thread.Current {
		event.Opener = s.file.Openers[opener].ID
	}
	event.At = s.at
	s.locate(&event)
	s.out.Emit(&s.thread.Head, event)
}

// locate says where a command starts, if an earlier one has left the shell outside the session's folder.
func (s *step) locate(event *replay.Event) {
	switch {
	case s.dir == s.thread.Dir || s.dir == "":
	case event.Kind == replay.Shell:
		event.Tool = &replay.Tool{Dir: s.dir}
	case event.Tool != nil && event.Tool.Kind == replay.ToolRun:
		event.Tool.Dir = s.dir
	}
}

// open sends an event that may start a turn, and puts the record under it.
func (s *step) open(event replay.Event) {
	t := s.thread
	event.ID = s.uuid
	if !event.MidTurn {
		if event.Kind != replay.Task {
			s.rewindBefore(event)
		}
		s.markParent()
		t.Current, t.Delivered, t.SentBack = len(s.file.Openers), nil, false
		s.file.Openers = append(s.file.Openers, opener{s.uuid, t.Key})
	}
	t.Busy = !event.Local && event.Kind != replay.Shell
	s.under = nodeUnder(t.Current)
	s.emit(event)
}

// summary titles the session that holds its leaf, which is seldom this one.
func (f *file) summary(r *record, out *reader.Out) {
	leaf, title := r.Get("leafUuid").Str, r.Get("summary").Str
	if under, here := f.Tree.find(leaf); (here || leaf == "") && f.Threads[""] != nil {
		facts := &replay.Facts{Title: title, TitleRank: replay.TitleSummarised}
		// It goes under its leaf's turn, which may have been rewound.
		out.Emit(&f.Threads[""].Head, replay.Event{Kind: replay.About, Opener: f.Openers[under.opener()].ID, Facts: facts})
	} else if leaf != "" {
		f.Summaries[leaf] = title
		out.Title(leaf, title)
	}
}

func (f *file) threadOf(r *record, out *reader.Out) *thread {
	key := f.threadKey(r)
	if t := f.Threads[key]; t != nil {
		return t
	}
	t := &thread{Key: strings.Clone(key), Current: len(f.Openers)}
	f.Threads[t.Key], f.Openers = t, append(f.Openers, opener{Thread: t.Key})
	// A resumed session starts with records copied from another, so the file's name comes first.
	session := cmp.Or(r.session, f.stem)
	if uuidPattern.MatchString(f.stem) {
		session = f.stem
	}
	t.Head = replay.Head{ID: session, Agent: Agent, AgentName: AgentName, Surface: replay.Main}
	if key == "" {
		return t
	}
	if main := f.Threads[""]; main != nil {
		session = main.Head.ID
	}
	t.Head.ID, t.Head.Parent, t.Head.Surface = subagentPrefix+key, session, replay.Subagent
	if strings.Contains(key, "aside_question") {
		t.Head.Surface = replay.Quick
	}
	t.Unseen = strings.HasPrefix(key, "acompact") || strings.Contains(key, "prompt_suggestion") ||
		cmp.Or(r.message.Get("content").Str, r.message.Get("content.0.text").Str) == "Warmup"
	if meta, _ := out.SideFile(&t.Head, filepath.Dir(f.path), f.stem+".meta.json"); meta != "" && !t.Unseen {
		t.Head.CallID = gjson.Get(meta, "toolUseId").Str
		facts := &replay.Facts{Title: gjson.Get(meta, "description").Str, TitleRank: replay.TitleGenerated}
		out.Emit(&t.Head, replay.Event{Kind: replay.About, Facts: facts})
	}
	return t
}

// threadKey tells sidechains apart. Old ones have no agent id and interleave,
// so each is named after its first record.
func (f *file) threadKey(r *record) string {
	own, isSubagentFile := strings.CutPrefix(f.stem, subagentPrefix)
	switch {
	case isSubagentFile && (r.sidechain || f.Threads[own] != nil):
		return own
	case !r.sidechain:
		return ""
	case r.agent != "":
		return r.agent
	}
	if parent, known := f.Tree.find(r.parent); known && f.Openers[parent.opener()].Thread != "" {
		return f.Openers[parent.opener()].Thread
	}
	return cmp.Or(r.uuid, "sidechain")
}
