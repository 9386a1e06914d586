package why

import (
	"errors"
	"fmt"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/db"
)

// maxTurnsRead bounds the time that one query takes.
const maxTurnsRead = 1000

// edit is one diff of a file, and the step that made it.
type edit struct {
	lead
	replay.Diff
	at      int64
	rewound bool
}

// eachEdit reads the diffs behind leads, the newest first, until visit returns false.
func (f *finder) eachEdit(leads []lead, visit func(edit) bool) error {
	// A forked or resumed session repeats the calls of the one that it came from.
	seen := map[[2]uint64]bool{}
	for _, l := range leads {
		if f.turnsRead++; f.turnsRead > maxTurnsRead {
			f.note = fmt.Sprintf("Only the newest %d turns that edited the file were read.", maxTurnsRead)
			return nil
		}
		edits, err := f.editsIn(l, seen)
		if err != nil && !errors.Is(err, db.ErrNotFound) && !errors.Is(err, db.ErrDamaged) {
			return err
		}
		for _, e := range slices.Backward(edits) {
			if !visit(e) {
				return nil
			}
		}
	}
	return nil
}

func (f *finder) editsIn(l lead, seen map[[2]uint64]bool) (edits []edit, err error) {
	doer, err := f.session(l.doer)
	if err != nil {
		return nil, err
	}
	turn, err := f.turn(doer, l.turn)
	if err != nil {
		return nil, err
	}
	isWanted := func(path string) bool { return store.EditedPath(doer.Dir, path) == l.path }
	var played *replay.Played
	if f.Redacted != nil {
		if played, turn, err = f.redactedTurn(l, doer, turn); err != nil {
			return nil, err
		}
		isWanted = isPathOf(l, doer, played)
	}
	var steps, seqs []int
	for i := range turn.Steps {
		step := &turn.Steps[i]
		call := [2]uint64{step.Key, uint64(step.At)}
		if !seen[call] && slices.ContainsFunc(step.Changes, func(c replay.FileChange) bool { return isWanted(c.Path) }) {
			seen[call] = step.Key != 0 && step.At != 0
			steps, seqs = append(steps, i), append(seqs, step.Seqs()...)
		}
	}
	var events replay.Events
	if played == nil {
		events, err = f.tx.Events(doer, seqs)
	} else {
		events, err = played.Events.Pick(seqs)
	}
	for _, l.step = range steps {
		for _, diff := range events.Content(&turn.Steps[l.step]).Tool.Diffs {
			if isWanted(diff.Path) {
				edits = append(edits, edit{l, diff, turn.Steps[l.step].At, turn.Abandoned})
			}
		}
	}
	return edits, err
}

// writersOf finds the edit that best accounts for each line. It skips those made after a time, unless that is 0.
func (f *finder) writersOf(leads []lead, until int64, targets ...*target) (writers []lead, err error) {
	claims := make([]claim, len(targets))
	targets = slices.Clone(targets)
	for i, t := range targets {
		targets[i] = new(*t) // undo changes it
	}
	err = f.eachEdit(leads, func(e edit) (unsettled bool) {
		for i, t := range targets {
			if !claims[i].settled() && (until == 0 || e.at <= until) {
				claims[i] = claims[i].orOlder(t.claimOf(e))
				t.undo(e)
			}
			unsettled = unsettled || !claims[i].settled()
		}
		return unsettled
	})
	for _, c := range claims {
		if c.link != "" {
			writers = appendNew(writers, c.lead)
		}
	}
	return writers, err
}

// lineByNumber serves a file that is not on this machine. It follows the number back through the last session's edits.
func (f *finder) lineByNumber(leads []lead) (writers []lead, err error) {
	if len(leads) == 0 {
		return nil, nil
	}
	newest, number := leads[0], f.Line
	leads = slices.DeleteFunc(leads, func(l lead) bool { return l.path != newest.path || l.listed != newest.listed })
	err = f.eachEdit(leads, func(e edit) bool {
		if e.rewound {
			return true
		}
		text, former := follow(e.Diff, number)
		if number = former; text != nil {
			e.link, e.line = Wrote, *text
			writers = append(writers, e.lead)
		}
		return number > 0
	})
	f.note = "The file is not on this machine, so its lines are counted as the last session to edit it left them."
	return writers, err
}
