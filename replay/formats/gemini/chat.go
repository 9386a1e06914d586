package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// moment is longer than the harness takes between two records that it writes
// by itself, and shorter than a person takes to read and answer. In milliseconds.
const moment = 5000

// instant is shorter than a person takes to type a command.
const instant = 1000

// chat reads the records that follow one header.
type chat struct {
	Head *replay.Head
	// Trail holds the ids of messages, and the pieces of them that have been read.
	Trail reader.Trail
	// LastAt is the time of the newest message.
	LastAt int64
	// Busy says that the agent owes a reply, and Command that the turn is so far only a slash command.
	Busy, Command bool
	// Cancelled says that the user stopped the turn. CancelAt is a cancellation whose turn is not yet known.
	Cancelled bool
	CancelAt  int64
	// CancelledTurn is one that was just rewound, whether by the user or by the harness.
	CancelledTurn int
	// Model is the one that replied last.
	Model string
	// Resumed says that the harness has restarted since the last prompt.
	Resumed bool
	// CallsAtOnce marks the versions that record a call as it starts, and not once it is done.
	CallsAtOnce bool
	// Copying says that history is being written out again under new ids.
	Copying bool

	path string
}

// step is a record being read.
type step struct {
	*chat
	out *reader.Out
	at  int64
	// turn is the turn that the record belongs to.
	turn int
	// inHistory says that the record is an item of $set.messages.
	inHistory bool
}

// Record implements reader.Lines.
func (c *chat) Record(line gjson.Result, out *reader.Out) {
	s, m := step{chat: c, out: out}, splitMessage(line)
	if m.session != "" && m.id == "" {
		s.begin(m.session)
	}
	s.ensureBegun()
	out.Touch(c.Head, 0)
	switch {
	case m.id != "":
		s.read(m)
	case m.session != "":
		s.update(line)
	case m.update.IsObject():
		c.Resumed = c.Resumed || strings.HasPrefix(m.update.Raw, `{"sessionId"`)
		s.update(m.update)
	case m.rewindTo != "":
		s.rewind(m.rewindTo)
	case m.patch.IsObject():
		s.patch(m.patch)
	default:
		out.Unknown(line.Raw)
	}
	// In these versions a reply with no call is known to be the last.
	if c.Head.Activity = ""; c.CallsAtOnce && !c.Busy && c.Head.Surface == replay.Main {
		c.Head.Activity = replay.Idle
	}
}

func (s *step) ensureBegun() {
	if s.Head == nil {
		s.begin("")
	}
}

func (s *step) begin(id string) {
	if id = cmp.Or(id, reader.Stem(s.path), agent); s.Head != nil && id == s.Head.ID {
		return
	}
	*s.chat = chat{path: s.path, Head: reader.NewHead(agent, "Gemini CLI", id, "")}
	if folder := filepath.Dir(s.path); filepath.Base(filepath.Dir(folder)) == chatsFolder {
		s.Head.Surface, s.Head.Parent = replay.Subagent, filepath.Base(folder)
	}
	if project := s.projectFolder(); project != "" {
		root, _ := s.out.SideFile(s.Head, project, ".project_root")
		s.about(replay.Facts{Dir: strings.TrimSpace(root)})
	}
}

// projectFolder is where Gemini CLI keeps the project's chats and outputs, or "" for a file that is elsewhere.
func (c *chat) projectFolder() string {
	folder := filepath.Dir(c.path)
	if c.Head.Parent != "" {
		folder = filepath.Dir(folder)
	}
	if filepath.Base(folder) != chatsFolder {
		return ""
	}
	return filepath.Dir(folder)
}

func (s *step) update(metadata gjson.Result) {
	for key, value := range metadata.ForEach {
		s.learn(key.Str, value)
	}
}

func (s *step) learn(key string, value gjson.Result) {
	switch key {
	case "startTime", "lastUpdated":
		s.out.Touch(s.Head, reader.Time(value))
		s.dateRewind(reader.Time(value))
	case "kind":
		if value.Str == "subagent" {
			s.Head.Surface = replay.Subagent
		}
	case "summary":
		// Asked for a title, a model sometimes answers with a compaction's snapshot.
		if !strings.Contains(value.Str, "<state_snapshot>") {
			s.about(replay.Facts{Title: value.Str, TitleRank: replay.TitleGenerated})
		}
	case "directories":
		s.about(replay.Facts{Dir: value.Get("0").Str})
	case "messages":
		s.history(value)
	}
}

// history reads the model's view of the chat. That leaves out what was
// compressed and rewords the rest, so it only adds what has not been read.
func (s *step) history(messages gjson.Result) {
	s.inHistory = true
	for _, item := range messages.ForEach {
		m := splitMessage(item)
		if _, seen := s.Trail.Find(m.id); seen {
			s.Copying = true
		} else {
			s.read(m)
		}
	}
	s.inHistory, s.Copying = false, false
}

func (s *step) read(m *message) {
	if s.at = m.at; !s.inHistory {
		s.dateRewind(m.at)
	}
	turn, repeated := s.Trail.Find(m.id)
	if s.turn = s.Trail.Current; repeated {
		s.turn = turn
	}
	if !s.inHistory && m.at-s.LastAt > moment {
		s.Copying = false
	}
	switch {
	case m.kind == "gemini":
		s.out.ExpectContent(m.content)
		s.reply(m, repeated)
	case repeated:
	case m.kind == "user":
		s.out.ExpectContent(m.content)
		s.user(m)
	case m.kind == "info", m.kind == "warning", m.kind == "error":
		s.status(m)
	default:
		s.out.Unknown(m.raw)
	}
	if !repeated && m.id != "" {
		s.Trail.Mark(m.id, s.turn)
	}
	s.LastAt = max(s.LastAt, m.at)
}

func (s *step) about(facts replay.Facts) {
	if facts.Dir != "" || facts.Title != "" {
		s.out.Emit(s.Head, replay.Event{Kind: replay.About, Facts: &facts})
	}
}

func (s *step) emit(event replay.Event) {
	event.At, event.Opener = s.at, s.Trail.Late(s.turn)
	s.out.Emit(s.Head, event)
}

func (s *step) end(ending replay.Ending, text string) {
	s.Busy = false
	s.emit(replay.Event{Kind: replay.End, Ending: ending, Text: text})
}
