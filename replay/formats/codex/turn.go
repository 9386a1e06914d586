package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// turn is the work in hand. Codex brackets it with a start and an end, except
// in old files. A compaction gets a bracket too, so only an opener makes a turn.
type turn struct {
	ID string
	// Bracketed says that it has started and not ended.
	Bracketed, Opened, Reviewing bool
	// Replied says that a message was shown, and Answered that the newest was final.
	Replied, Answered bool
	// Called says that the request under way has made a call, and Spoke that its newest item is a reply.
	Called, Spoke bool
	// Prompt hashes the newest prompt.
	Prompt uint64
	// Copies balances the two records of each reply.
	Copies map[uint64]int
	Calls  map[uint64]*call
	// Script is the running call that may make calls of its own.
	Script string
}

func (s *step) startTurn(id string) {
	if s.Turn.Reviewing {
		// The reviewer is another thread, whose events are passed on.
		return
	}
	s.release()
	if s.Turn.Bracketed && s.Turn.Opened {
		s.emit(replay.Event{Kind: replay.End, Ending: replay.Orphaned})
	}
	s.Turn = turn{ID: strings.Clone(id), Bracketed: true}
	if s.ordinal.Exists() {
		s.Starts = append(s.Starts, start{Ordinal: s.ordinal.Int(), Total: s.Total})
	}
}

// open sends an opener. A second one in a bracket steers the running turn.
func (s *step) open(event replay.Event) {
	if !s.Turn.Bracketed {
		s.Turn = turn{}
	}
	s.join(event)
	if event.Kind == replay.Prompt {
		s.deliverWakers()
	}
}

// join adds an opener to the turn in hand. The first gives the turn its id.
func (s *step) join(event replay.Event) {
	if event.MidTurn = s.Turn.Opened; !event.MidTurn {
		event.ID = s.Turn.ID
		if n := len(s.Starts); n > 0 && s.Turn.Bracketed {
			s.Starts[n-1].Opener = event.ID
		}
	}
	s.Turn.Opened, s.Used = true, true
	s.emit(event)
}

// wake takes a message from another agent or from the harness. Codex delivers
// one to an idle thread without running it, so it waits for the next turn.
func (s *step) wake(event replay.Event) {
	s.release()
	event.At = s.at
	if s.Wakers = append(s.Wakers, event); s.Turn.Opened {
		s.deliverWakers()
	}
}

func (s *step) deliverWakers() {
	for _, event := range s.Wakers {
		s.join(event)
	}
	s.Wakers = nil
}

// work sends something that the model did, under an opener.
func (s *step) work(event replay.Event) {
	s.release()
	s.ensureOpener()
	s.Worked = true
	s.emit(event)
}

func (s *step) ensureOpener() {
	s.deliverWakers()
	switch {
	case s.Turn.Opened:
	case s.Turn.Bracketed && s.Used:
		// With no opener the work would join the turn before.
		s.open(replay.Event{Kind: replay.Prompt})
	default:
		s.Turn.Opened, s.Used = true, true
	}
}

func (s *step) completeTurn(payload reader.Object) {
	s.release()
	if failure := payload.Get("error"); failure.Type != gjson.Null {
		s.fail(cmp.Or(failure.Get("message").Str, failure.String()))
	} else if answer := payload.Text("last_agent_message"); answer != "" && !s.Turn.Replied {
		s.say(answer, true)
	}
	s.endTurn(replay.Clean)
}

// endRequest follows a count of tokens.
// In files with no brackets, a request that ends on a reply and has called nothing is its turn's last.
func (s *step) endRequest() {
	if !s.Turn.Bracketed && s.Turn.Opened && s.Turn.Spoke && !s.Turn.Called && s.HeldReply == nil {
		s.emit(replay.Event{Kind: replay.End, Ending: replay.Clean})
	}
	s.Turn.Called, s.Turn.Spoke = false, false
}

func (s *step) abortTurn(reason string) {
	s.release()
	if reason == "budget_limited" {
		s.fail("The token budget ran out.")
		s.endTurn(replay.Clean)
		return
	}
	s.endTurn(replay.Stopped)
}

func (s *step) endTurn(ending replay.Ending) {
	if s.Turn.Opened {
		s.emit(replay.Event{Kind: replay.End, Ending: ending})
	}
	// Results may still arrive.
	s.Turn = turn{ID: s.Turn.ID, Calls: s.Turn.Calls, Copies: s.Turn.Copies}
}

func (s *step) fail(message string) {
	message = reader.ErrorText(message)
	if s.release(); s.Used && !s.Turn.Opened && !s.Turn.Bracketed {
		// An error between turns does not undo the last one's answer.
		s.emit(replay.Event{Kind: replay.Note, Text: message})
		return
	}
	s.work(replay.Event{Kind: replay.End, Ending: replay.Errored, Text: message})
}

func (s *step) compacted(summary string) {
	// The model writes the summary as a reply, which the user never sees.
	s.HeldReply = nil
	s.emit(replay.Event{Kind: replay.Compaction, Text: summary})
}
