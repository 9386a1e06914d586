package gemini

import (
	"slices"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Gemini CLI writes the same records when the user rewinds and when it takes a request that
// failed or was cancelled out of the model's history. The user can rewind only while it is idle.

// rewind withdraws the turn that holds the message, and all later ones.
func (s *step) rewind(target string) {
	turn, found := s.Trail.Find(target)
	if !found {
		return
	}
	// A rollback may start at the notices that ended an earlier turn, but never at its prompt.
	opensTurn := turn > 0 && s.Trail.Openers[turn-1].ID == target
	onlyThisTurn := turn == s.Trail.Current || !opensTurn
	if s.requesting() && onlyThisTurn {
		s.rollBack()
		return
	}
	if s.Cancelled && onlyThisTurn {
		s.CancelledTurn = s.Trail.Current
	}
	if turn > 0 {
		turn = s.Trail.Openers[turn-1].Previous
	}
	s.Busy, s.Command = false, false
	s.out.Emit(s.Head, s.Trail.Rewind(turn))
}

// dateRewind takes the time of the record after a rewind. If no person could have been so quick, it restores the cancelled turn.
func (s *step) dateRewind(at int64) {
	if s.CancelledTurn > 0 && at != 0 && at-s.LastAt < instant {
		s.out.Emit(s.Head, s.Trail.Rewind(s.CancelledTurn))
	}
	s.CancelledTurn = 0
}

// patch reads a change to the model's view of the chat. Its updates only reword what has been read.
func (s *step) patch(change gjson.Result) {
	if !s.requesting() || s.Copying {
		return
	}
	prompt := s.Trail.Openers[s.Trail.Current-1].ID
	if slices.ContainsFunc(change.Get("removeIds").Array(), func(id gjson.Result) bool { return id.Str == prompt }) {
		s.rollBack()
	}
}

func (s *step) requesting() bool { return s.Trail.Current > 0 && s.Busy && !s.Resumed }

// rollBack leaves the turn open to the cause, which follows unless the run is headless.
func (s *step) rollBack() {
	s.turn, s.at = s.Trail.Current, s.LastAt
	s.emit(replay.Event{Kind: replay.End, Ending: replay.Errored, Text: reader.RequestFailed})
}
