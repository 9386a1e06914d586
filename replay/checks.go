package replay

import (
	"cmp"
	"slices"
	"strings"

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
	// families has those that were not covered since.
	families map[checkKey]*checkGroup
}

// checkKey is what runs must share for one to cover another.
type checkKey struct {
	kind      work.Kind
	name, dir string
}

type checkGroup struct {
	inOrder []*openCheck
	byScope map[[2]string]*openCheck
}

type openCheck struct {
	Check
	scope   work.Scope
	judged  *Step
	covered bool
}

func (l *checkLog) add(run Delivery) {
	check := l.judge(&run.Deed)
	if run.Result != "" {
		check.judged = run.Turn.stepOrOpener(run.Step)
	}
	check.Runs = append(check.Runs, run)
}

// judge gives a run's result to its check.
func (l *checkLog) judge(run *work.Deed) *openCheck {
	key := checkKey{run.Kind, run.Name, run.Scope.Dir}
	own := l.families[key]
	if own == nil {
		if l.families == nil {
			l.families = map[checkKey]*checkGroup{}
		}
		own = &checkGroup{byScope: map[[2]string]*openCheck{}}
		l.families[key] = own
	}
	check := own.byScope[[2]string{run.Scope.Targets, run.Scope.Filter}]
	if check == nil {
		check = &openCheck{Check: Check{Kind: run.Kind, Name: run.Label()}, scope: run.Scope}
		l.all, own.inOrder = append(l.all, check), append(own.inOrder, check)
		own.byScope[[2]string{run.Scope.Targets, run.Scope.Filter}] = check
	}
	if run.Result == "" {
		return check
	}
	check.Last = run.Result
	own.absorb(check, run)
	for _, key.dir = range run.Scope.Parts() {
		if others := l.families[key]; others != nil {
			others.absorb(check, run)
		}
	}
	return check
}

// absorb moves into a check those that its run covers.
func (n *checkGroup) absorb(check *openCheck, run *work.Deed) {
	from := 0
	if run.Scope.Targets != "" || run.Scope.Filter != "" {
		from = max(len(n.inOrder)-checksCompared, 0)
	}
	stem := run.Scope.Stem()
	kept := slices.DeleteFunc(n.inOrder[from:], func(other *openCheck) bool {
		if other == check || !strings.HasPrefix(other.scope.Targets, stem) || !run.Takes(&other.scope) {
			return false
		}
		check.Runs, other.covered = append(check.Runs, other.Runs...), true
		delete(n.byScope, [2]string{other.scope.Targets, other.scope.Filter})
		return true
	})
	n.inOrder = n.inOrder[:from+len(kept)]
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
	checks = slices.Grow(checks, len(l.all))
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
