package opencode

import (
	"fmt"
	"math"
	"regexp"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var placeholderTitle = regexp.MustCompile(`^(New|Child) session - \d{4}-`)

// description is what OpenCode keeps about a session besides its messages.
type description struct {
	id, parent, title, dir string
	// revert is JSON that names the first message that the user undid.
	revert string
}

type message struct {
	id    string
	info  gjson.Result
	parts []gjson.Result
}

func (m message) created() int64 { return reader.Time(m.info.Get("time.created")) }

// callID is the same in a fork's copy, which has new ids. The provider's own may be the same for every call.
func (m message) callID(position int) string {
	if m.created() == 0 {
		return fmt.Sprint(m.id, "/", position)
	}
	return fmt.Sprint(m.created(), "/", position, "/", reader.First(m.parts[position], "callID", "tool", "id"))
}

func (m message) model() string { return reader.First(m.info, "modelID", "model.id") }

type session struct {
	reader.Chat
	// folder holds the database, and is empty for an export.
	folder string
	// pictures holds those that messages refer to, in base64.
	pictures map[string]string
	// spent adds up the messages so far.
	spent replay.Usage
	// named is the folder and model that were last announced.
	named replay.Facts

	// queued holds the user's messages until it is known whether they were typed mid-turn.
	queued []message
	// busyUntil is when the agent's last message was completed, and unfinished says that it was not.
	busyUntil  int64
	unfinished bool
	// ended says that the turn's ending has been read.
	ended bool
	// shell is the opener of a command that the user ran, which the next message holds.
	shell *replay.Event
	// lastPrompt is sent again by OpenCode if overflowed.
	lastPrompt string
	overflowed bool

	revertFrom, lastOpener string
	// rewind is set once the first undone message has come.
	rewind *replay.Event
}

func newSession(about description, out *reader.Out) *session {
	head := reader.NewHead(agent, agentName, about.id, about.parent)
	facts := &replay.Facts{Dir: about.dir}
	if !placeholderTitle.MatchString(about.title) {
		facts.Title, facts.TitleRank = about.title, replay.TitleGenerated
	}
	out.Emit(head, replay.Event{Kind: replay.About, Facts: facts})
	return &session{Chat: reader.Chat{Head: head, Out: out}, revertFrom: gjson.Get(about.revert, "messageID").Str}
}

func (s *session) announce(facts replay.Facts) {
	if facts != s.named {
		s.named = facts
		s.Emit(replay.Event{Kind: replay.About, Facts: &facts})
	}
}

func (s *session) add(m message) {
	switch m.info.Get("role").Str {
	case "user":
		s.queued = append(s.queued, m)
	case "assistant":
		if s.unfinished && len(s.queued) > 0 {
			s.End(replay.Orphaned)
		}
		s.deliver()
		s.noteRevert(m)
		s.assistant(m)
	default:
		if m.info.Exists() {
			s.Out.Unknown(m.info.Raw)
		}
	}
}

func (s *session) deliver() {
	for _, m := range s.queued {
		s.noteRevert(m)
		s.user(m)
	}
	s.queued = nil
}

func (s *session) noteRevert(m message) {
	if s.revertFrom != "" && m.id == s.revertFrom {
		// With no opener before it, every turn is withdrawn.
		s.rewind = &replay.Event{Kind: replay.Rewind, ID: s.lastOpener, Count: math.MaxInt32}
	}
}

func (s *session) finish() {
	// Whether queued prompts join the turn or open the next depends on how the agent's message ends.
	if !s.unfinished {
		s.deliver()
	}
	if s.rewind != nil {
		s.Emit(*s.rewind)
	}
}
