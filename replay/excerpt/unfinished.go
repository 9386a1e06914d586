package excerpt

import (
	"slices"
	"time"

	"turnfold/replay"
)

// finishedSteps leaves out what the agent may still be writing, if the selection asks for that.
// Half a key is not recognised as one.
func (c *cut) finishedSteps(turn *replay.Turn) []replay.Step {
	if !c.FinishedOnly || turn.Closed || turn.Ending != "" {
		return turn.Steps
	}
	steps := slices.Clone(turn.Steps)
	if last := len(steps) - 1; last >= 0 && c.mayGrow(&steps[last]) {
		steps = steps[:last]
	}
	// A call that waits for the user has been written whole.
	return slices.DeleteFunc(steps, func(step replay.Step) bool { return step.Open() && step.Status != replay.Asking && !step.Asks() })
}

// mayGrow says whether more text may join a turn's last step. Some formats mark no end after
// a message, so one is taken as whole if the session's earlier messages came in one piece.
func (c *cut) mayGrow(step *replay.Step) bool {
	if !isProse(step.Kind) || step.Ends {
		return false
	}
	first := true
	for seq, e := range c.played.Events.OfKind(replay.Message, replay.Thinking) {
		if e.Join != "" {
			return true
		}
		first = first && (seq >= step.Seq || e.Kind != replay.Message)
	}
	return first && c.played.Live(time.UnixMilli(c.played.UpdatedAt))
}

func isProse(kind replay.Kind) bool { return kind == replay.Message || kind == replay.Thinking }
