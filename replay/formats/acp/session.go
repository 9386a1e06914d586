package acp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// session is what must be remembered of one session between frames.
type session struct {
	Head  replay.Head
	Model string
	Turns int
	// InTurn says that a turn is under way, and Prompted that a prompt began it.
	InTurn, Prompted bool
	// Echo is the part of the prompt that the agent has yet to repeat.
	Echo string
	// Streaming and MessageID identify the message that the next chunk may continue.
	Streaming replay.Kind
	MessageID string
	// Loading says that the agent is replaying history. Skip counts down the
	// replayed turns that the log holds already.
	Loading bool
	Skip    int
	// Replayed says that history has come since the load began, and ReplayDue that the
	// load was answered without any. Some agents send it afterwards.
	Replayed, ReplayDue bool
	// First is the start of the first prompt, by which such a replay is known.
	First string
	// Asked counts the turns that began with the user's message.
	Asked int
	Calls map[string]*call
	USD   float64
}

// step is a frame being read in its session.
type step struct {
	*session
	frame
	log *log
	out *reader.Out
	// turn is the turn that a response ends, which need not be the newest.
	turn string
}

func (s step) emit(event replay.Event) {
	event.At = s.at
	s.out.Emit(&s.Head, event)
}

func (s step) turnID() string { return "t" + strconv.Itoa(s.Turns) }

func (s step) open(event replay.Event) {
	s.Turns++
	s.InTurn, s.Prompted, s.Streaming, s.Echo = true, false, "", ""
	// A call that is still running may yet be updated.
	for id, c := range s.Calls {
		if c.Stale = true; c.Done {
			s.Calls[id] = &call{Done: true, Stale: true}
		}
	}
	if s.Asked == 0 && event.Kind == replay.Prompt {
		s.First = replay.Label(event.Text)
	}
	event.ID, s.ReplayDue = s.turnID(), false
	s.emit(event)
}

// prompt opens a turn and returns its id.
func (s step) prompt(blocks gjson.Result) string {
	s.loaded()
	if blocks.Exists() {
		s.out.ExpectContent(blocks)
	}
	text, images := contentOf(blocks.Array(), "\n\n")
	s.open(replay.Event{Kind: replay.Prompt, Text: text, Images: images})
	s.Asked++
	s.Prompted, s.Echo = true, text
	return s.turnID()
}

// work makes sure that there is a turn for the agent's output to go to.
func (s step) work() {
	if !s.InTurn && s.Turns > 0 {
		s.open(replay.Event{Kind: replay.Task, Text: "The agent went on without a prompt", Task: &replay.TaskInfo{Source: "Background work"}})
	}
	s.InTurn, s.Turns = true, max(s.Turns, 1)
}

func (s step) promptAnswered() {
	counts := reader.Counts{Input: "inputTokens", Output: "outputTokens", CacheRead: "cachedReadTokens", CacheWrite: "cachedWriteTokens"}
	tokens := counts.Read(s.body.Get("usage"))
	if tokens.Total() > 0 {
		s.emit(replay.Event{Kind: replay.Spent, Usage: &replay.Usage{Model: s.Model, Tokens: tokens, Summed: true}})
	}
	switch reason := s.body.Get("stopReason"); {
	case s.failure.Exists() && s.failure.Type != gjson.Null:
		message := cmp.Or(s.failure.Get("message").Str, s.failure.Str, "The agent reported an error.")
		if detail := reader.First(s.failure, "data.details", "data.message", "data"); detail != "" {
			message += ": " + detail
		}
		s.end(replay.Errored, message)
	case reason.Exists() || s.log.Version < 2:
		s.stop(reason.Str)
	}
}

func (s step) stop(reason string) {
	switch reason {
	case "cancelled":
		s.end(replay.Stopped, "")
	case "refusal":
		s.end(replay.Errored, "The agent refused to continue.")
	case "max_tokens":
		s.end(replay.Errored, "The agent reached its token limit.")
	case "max_turn_requests":
		s.end(replay.Errored, "The agent reached its limit of requests for one turn.")
	default:
		s.end(replay.Clean, "")
	}
}

func (s step) end(ending replay.Ending, text string) {
	event := replay.Event{Kind: replay.End, Ending: ending, Text: text}
	if s.turn != "" && s.turn != s.turnID() {
		event.Opener = s.turn
	} else {
		s.InTurn, s.Streaming = false, ""
	}
	s.emit(event)
}

func (s step) reopen(replays bool) {
	if s.InTurn {
		s.end(replay.Orphaned, "")
	}
	s.Loading, s.Replayed, s.ReplayDue, s.Skip, s.Streaming = replays, false, false, 0, ""
	if replays && s.Turns > 0 {
		s.Skip = s.Asked + 1
	}
}

// startsLateReplay says whether a user's message is the chat's first, sent again after the load was answered.
func (s step) startsLateReplay(text string) bool {
	start := replay.Label(text)
	return s.ReplayDue && (strings.HasPrefix(s.First, start) || strings.HasPrefix(start, s.First))
}

// loaded ends a replay. History has no stop reasons, but it is over.
func (s step) loaded() {
	if s.Loading && s.InTurn {
		s.end(replay.Clean, "")
	}
	if s.Loading {
		s.Loading, s.Skip, s.Streaming = false, 0, ""
	}
}

func (s step) useModel(model string) {
	if model != "" && model != "default" && model != s.Model {
		s.Model = model
		s.emit(replay.Event{Kind: replay.About, Facts: &replay.Facts{Model: model}})
	}
}
