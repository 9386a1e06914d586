package replay

import (
	"cmp"
	"strings"
	"time"

	"turnfold/replay/project"
)

// Session is all that is known of a session short of its turns. Its UpdatedAt
// and Usage include its subagents'.
type Session struct {
	Head
	Summary
	Usage Usages
	// ProjectLabel and Latest are set only by a store.
	ProjectLabel string
	Latest       Latest
}

// Live says whether the session is live at now, or was when its clock froze.
func (s *Session) Live(now time.Time) bool {
	if s.Activity != "" {
		return s.Activity == Busy || s.Activity == Blocked || s.Activity == Away
	}
	return cmp.Or(s.FrozenAt, now.UnixMilli()) < s.UpdatedAt+LiveFor.Milliseconds()
}

// Display is how the session's turns look at now.
func (s *Session) Display(now time.Time, density Density) Display {
	return Display{Live: s.Live(now), Activity: s.Activity, Frozen: s.FrozenAt != 0, Surface: s.Surface, Density: density}
}

// State is the state of the last counted turn at now, or "" if there is none.
func (s *Session) State(now time.Time) State {
	if s.Live(now) {
		return s.Activity.correct(s.LiveState)
	}
	return s.Activity.correct(s.QuietState)
}

// Project is the label of the session's repository. A session by itself can only guess that from its folder.
func (s *Session) Project() string {
	if s.ProjectLabel != "" {
		return s.ProjectLabel
	}
	return project.Name(project.Guess(s.Dir, "").Root)
}

// StartedBy says whether call started this subagent. Where neither file names
// the other, the prompt that the call sent is the evidence.
func (s *Session) StartedBy(call *Content) bool {
	switch {
	case call.Outcome.Subagent != "":
		return call.Outcome.Subagent == s.ID
	case s.CallID != "":
		return call.ID == s.CallID
	}
	return s.FirstPrompt != 0 && s.FirstPrompt == KeyOf(strings.TrimSpace(call.Tool.Body))
}

// ExportFormat names the JSON export, which is a Transcript with its turns and totals beside it.
const ExportFormat = "turnfold/1"

// Transcript is a whole session in memory.
type Transcript struct {
	Head
	Events    []Event       `json:"events"`
	Subagents []*Transcript `json:"subagents,omitempty"`
}

// Play groups the transcript and its subagents into turns.
func (t *Transcript) Play() *Played {
	var subagents []*Played
	for _, subagent := range t.Subagents {
		subagents = append(subagents, subagent.Play())
	}
	return Play(t.Head, new(EventList(t.Events)), subagents, InFull)
}
