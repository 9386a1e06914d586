package replay

import (
	"cmp"
	"slices"

	"turnfold/replay/work"
)

// checksCompared bounds how far back a narrow run looks for those that it covers, so that a long session stays quick.
const checksCompared = 32

// Check is the runs of one command in one scope, in order, with the narrower runs that they went on to cover.
type Check struct {
	Kind work.Kind
	Name string
	Runs []Delivery
	// Last is the result of the last run that has one, and EditsSince says that a call changed a file after that run began.
	Last       work.Result
	EditsSince bool
}

// checkLog sorts runs into checks.
type checkLog struct {
	// all is in the order of their first runs.
	all []*openCheck
	// byCommand is keyed by a run without its outcome, and byName by one without its scope too. Neither has those that were covered.
	byCommand map[work.Deed]*openCheck
	byName    map[work.Deed][]*openCheck
}

type openCheck struct {
	Check
	command work.Deed
	judged  *Step
	covered bool
}

func (l *checkLog) add(run Delivery) {
	check := l.judge(run.Deed)
	if run.Result != "" {
		check.judged = run.Turn.doer(run.Step)
	}
	check.Runs = append(check.Runs, run)
}

// judge gives a run's result to its check.
func (l *checkLog) judge(run work.Deed) *openCheck {
	if l.byCommand == nil {
		l.byCommand, l.byName = map[work.Deed]*openCheck{}, map[work.Deed][]*openCheck{}
	}
	name, command := work.Deed{Kind: run.Kind, Name: run.Name}, work.Deed{Kind: run.Kind, Name: run.Name, Scope: run.Scope}
	check := l.byCommand[command]
	if check == nil {
		check = &openCheck{Check: Check{Kind: run.Kind, Name: run.Label()}, command: command}
		l.all, l.byCommand[command], l.byName[name] = append(l.all, check), check, append(l.byName[name], check)
	}
	if run.Result != "" {
		check.Last, l.byName[name] = run.Result, l.absorb(check, l.byName[name])
	}
	return check
}

// absorb moves into a check those of its namesakes that it covers, and returns the rest.
func (l *checkLog) absorb(check *openCheck, namesakes []*openCheck) []*openCheck {
	from := 0
	if check.command.Scope.Targets != "" || check.command.Scope.Filter != "" {
		from = max(len(namesakes)-checksCompared, 0)
	}
	kept := slices.DeleteFunc(namesakes[from:], func(other *openCheck) bool {
		if other.covered = other != check && check.command.Covers(other.command); other.covered {
			check.Runs = append(check.Runs, other.Runs...)
			delete(l.byCommand, other.command)
		}
		return other.covered
	})
	return namesakes[:from+len(kept)]
}

// tests says whether any failure of tests still stands, or else whether any passed.
func (l *checkLog) tests() (result work.Result) {
	for _, check := range l.all {
		if check.Kind == work.Test && !check.covered && check.Last != "" && result != work.Failed {
			result = check.Last
		}
	}
	return result
}

// list takes the position of the session's last edit, and the time of its subagents'.
func (l *checkLog) list(lastEdit int, editedAt int64) (checks []Check) {
	for _, check := range l.all {
		if check.covered {
			continue
		}
		slices.SortStableFunc(check.Runs, func(a, b Delivery) int { return cmp.Or(a.Turn.N-b.Turn.N, a.Step-b.Step) })
		if step := check.judged; step != nil {
			check.EditsSince = lastEdit > step.Seq || step.At > 0 && editedAt > step.At
		}
		checks = append(checks, check.Check)
	}
	return checks
}
