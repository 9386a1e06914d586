package replay

import (
	"slices"
	"time"
)

// The states of a turn, as docs/turns.md describes them.
const (
	Interrupted State = "interrupted"
	Failed      State = "failed"
	Local       State = "local"
	Waiting     State = "waiting"
	Running     State = "running"
	OutOfReach  State = "out_of_reach"
	CutOff      State = "cut_off"
	Answered    State = "answered"
	NoClosing   State = "no_closing"
	Empty       State = "empty"
)

// LiveFor is how long a session stays live after its newest record.
const LiveFor = 10 * time.Minute

const (
	noResult     = "No result was recorded. The turn is still running or was cut off."
	resendAdvice = " Try resending your request as a normal message, without the leading slash."
)

// State says how the turn stands in a live or a quiet session.
func (t *Turn) State(live bool) State {
	state, _ := t.stateAndReason(live, t.runs().closing != 0)
	return state
}

// correct applies what only the agent can tell: that it has stopped at a prompt, or has left one unanswered.
// Of one whose machine is away, nobody can tell.
func (a Activity) correct(state State) State {
	switch {
	case a == Blocked && state == Running:
		return Waiting
	case a == Gone && state == Waiting:
		return CutOff
	case a == Away && state == Running:
		return OutOfReach
	}
	return state
}

// stateAndReason returns the state and, for CutOff, the reason to show.
func (t *Turn) stateAndReason(live, answered bool) (State, string) {
	closed := t.Closed || t.Overtaken && !live
	endedCleanly := t.Ending == Clean || t.Ending == Likely && (closed || !live)
	open := !closed && !endedCleanly && t.Ending != Orphaned
	unanswered := t.openTrailingCalls()
	switch {
	case t.Ending == Stopped:
		return Interrupted, ""
	case t.Ending == Errored:
		return Failed, ""
	case t.local():
		return Local, ""
	case open && slices.ContainsFunc(unanswered, func(i int) bool { return t.Steps[i].Asks() || t.Steps[i].Status == Asking }):
		return Waiting, ""
	case open && live:
		return Running, ""
	case len(unanswered) > 0:
		return CutOff, noResult
	case answered:
		return Answered, ""
	case t.Ending == Orphaned:
		return CutOff, "Cut off before it finished."
	case t.hasOutput():
		return NoClosing, ""
	case endedCleanly || t.Opener == ByCommand && closed:
		return Empty, ""
	}
	return CutOff, "No reply was recorded."
}

// openTrailingCalls lists the calls since the last message that never came back, newest first.
func (t *Turn) openTrailingCalls() []int {
	var open []int
	for i := len(t.Steps) - 1; i >= 0 && t.Steps[i].Kind != Message; i-- {
		if t.Steps[i].Open() {
			open = append(open, i)
		}
	}
	return open
}

// Notice explains an empty turn. Its text is Command followed by Advice.
type Notice struct {
	ID, Command, Advice string
}

func (t *Turn) notice() *Notice {
	notice := &Notice{ID: "empty-turn-" + t.ID, Command: "/" + t.Command}
	switch {
	case t.Command == "":
		notice.Command, notice.Advice = "", "The agent finished without producing any output."
	case (t.Listed || t.Proven) && !t.Rejected:
		notice.Advice = " ran but produced no output." + resendAdvice
	default:
		notice.Advice = " isn't a command this agent recognizes, so it returned no output." + resendAdvice
	}
	return notice
}
