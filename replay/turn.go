package replay

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Counts says whether the header counts the turn.
func (t *Turn) Counts() bool { return !t.Abandoned && !t.local() }

// Number is the turn's number in the header's count. A local turn repeats the one before it.
func (t *Turn) Number() int {
	if t.local() {
		return t.Before
	}
	return t.Before + 1
}

// CallPlace names one of the turn's steps, as "3.2" does the second call of turn 3.
func (t *Turn) CallPlace(step int) string {
	calls := 0
	for i := range t.Steps[:step+1] {
		if t.Steps[i].Kind == Call {
			calls++
		}
	}
	return fmt.Sprintf("%d.%d", t.Number(), calls)
}

// Holds says whether the event at seq is part of the turn.
func (t *Turn) Holds(seq int) bool {
	holds := func(s Step) bool { return s.Holds(seq) }
	return t.Ending != "" && t.EndSeq == seq || slices.ContainsFunc(t.Steps, holds) ||
		slices.ContainsFunc(slices.Concat(t.Lead, t.Openers, t.Outputs), holds)
}

// Holds says whether the event at seq is part of the step.
func (s *Step) Holds(seq int) bool { return s.Seq == seq || slices.Contains(s.More, seq) }

// Failed says whether the step is a call that failed or was denied.
func (s *Step) Failed() bool { return s.Status == CallFailed || s.Status == Denied }

// Open says whether the step is a call that has not come back.
func (s *Step) Open() bool { return s.Kind == Call && (s.Status == Pending || s.Status == Asking) }

// Asks says whether the step is a question or a plan put to the user.
func (s *Step) Asks() bool { return s.Tool == ToolQuestion || s.Tool == ToolPlan }

func (s *Step) extend(by Step) {
	s.More = append(s.More, by.Seq)
	s.Until = max(s.Until, by.At)
}

func (t *Turn) local() bool {
	return t.Handled && !t.AgentRan && !t.Rejected && t.Ending != Errored
}

func (t *Turn) hasOutput() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Kind == Call || s.Kind == Message })
}

func (t *Turn) underWay() bool {
	return t != nil && !t.Closed && t.Ending == "" && !t.local()
}

// owesReply says that the agent is surely not done. Some formats record no end after a message.
func (t *Turn) owesReply() bool {
	if !t.underWay() {
		return false
	}
	for _, step := range slices.Backward(t.Steps) {
		if step.Kind == Message || step.Kind == Call {
			return step.Kind == Call
		}
	}
	return true
}

func (t *Turn) markEnd() {
	if n := len(t.Steps); n > 0 {
		t.Steps[n-1].Ends = true
	}
}

// joined finds the step that a message or thinking event continues or replaces.
func (t *Turn) joined(e *Event, step Step) *Step {
	if t == nil || e.Join == "" {
		return nil
	}
	for i := len(t.Steps) - 1; i >= max(len(t.Steps)-maxLookBack, 0); i-- {
		if s := &t.Steps[i]; s.Kind == e.Kind && (e.Join == Append || s.Key == step.Key) {
			return s
		}
	}
	return nil
}

func (e *Event) outcome() Outcome {
	if e.Outcome == nil {
		return Outcome{}
	}
	return *e.Outcome
}

// Raw says whether the event only stands for a record that no page shows.
func (e *Event) Raw() bool { return e.Kind == Dropped || e.Kind == Unknown || e.Kind == Damaged }

// KeyOf is the Step.Key of an ID, and the Turn.Mark of an opener's text.
func KeyOf(id string) uint64 {
	if id == "" {
		return 0
	}
	return xxhash.Sum64String(id)
}

// Outline is as much of a turn as a table of contents needs.
type Outline struct {
	N, Number int
	ID, Label string
	Opener    OpenerKind
	// State holds once the session is quiet.
	State     State
	Abandoned bool
}

// Outline sums the turn up.
func (t *Turn) Outline() Outline {
	return Outline{N: t.N, Number: t.Number(), ID: t.ID, Label: t.Label, Opener: t.Opener, State: t.State(false), Abandoned: t.Abandoned}
}
