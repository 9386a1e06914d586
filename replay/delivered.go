package replay

import (
	"iter"
	"slices"

	"turnfold/replay/work"
)

// Work is what a session delivered.
type Work struct {
	// Commits and PullRequests include those of rewound turns, since a rewind undoes neither.
	Commits, PullRequests []Delivery
	// EveryCommit also has those that an amend replaced.
	EveryCommit []Delivery
	// Checks leaves rewound turns out: they judged work that was taken back.
	Checks []Check
	// LastTest is the result of the last run of tests that has one. Tests is the same, unless an earlier failure still stands.
	LastTest, Tests work.Result
}

// Delivery is a deed and where it is.
type Delivery struct {
	work.Deed
	Turn *Turn
	// Step is a position in Turn.Steps, or work.Opener for a command that the user ran.
	Step int
}

// WorkOf gathers the deeds of a session's turns, and reads no event. editedAt is the newest EditedAt of its subagents.
func WorkOf(turns []*Turn, editedAt int64) Work {
	var w Work
	var checks checkLog
	replaced := map[string]bool{}
	lastEdit := -1
	for _, turn := range turns {
		for i := work.Opener; i < len(turn.Steps); i++ {
			step := turn.stepOrOpener(i)
			if step == nil {
				continue
			}
			if len(step.Changes) > 0 && !turn.Abandoned {
				lastEdit = max(lastEdit, step.Seq)
			}
			for _, deed := range step.Deeds {
				delivery := Delivery{deed, turn, i}
				switch {
				case deed.Kind == work.PullRequest:
					w.PullRequests = append(w.PullRequests, delivery)
				case deed.Kind == work.Commit && deed.Ref != "":
					w.EveryCommit, replaced[deed.Replaces] = append(w.EveryCommit, delivery), true
				case deed.IsCheck() && !turn.Abandoned:
					checks.add(delivery)
					if deed.Kind == work.Test && deed.Result != "" {
						w.LastTest = deed.Result
					}
				}
			}
		}
	}
	w.Commits = slices.DeleteFunc(slices.Clone(w.EveryCommit), func(d Delivery) bool { return replaced[d.Ref] })
	w.Checks, w.Tests = checks.list(lastEdit, editedAt), checks.tests()
	return w
}

// Deeds lists the turn's deeds, each with its position as a Delivery has it.
func (t *Turn) Deeds() iter.Seq2[int, work.Deed] {
	return func(yield func(int, work.Deed) bool) {
		for i := work.Opener; i < len(t.Steps); i++ {
			step := t.stepOrOpener(i)
			if step == nil {
				continue
			}
			for _, deed := range step.Deeds {
				if !yield(i, deed) {
					return
				}
			}
		}
	}
}

// stepOrOpener is the step at a Delivery's position, or nil for the opener of a turn that has none.
func (t *Turn) stepOrOpener(i int) *Step {
	switch {
	case i != work.Opener:
		return &t.Steps[i]
	case len(t.Openers) > 0:
		return &t.Openers[0]
	}
	return nil
}

// Work is what the session delivered. Its subagents count only for their edits.
func (p *Played) Work() Work { return WorkOf(p.Turns, p.subagentsEditedAt()) }

func (p *Played) subagentsEditedAt() (at int64) {
	for _, subagent := range p.Subagents {
		at = max(at, subagent.EditedAt, subagent.subagentsEditedAt())
	}
	return at
}
