package views

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"turnfold/replay"
	"turnfold/replay/price"
	"turnfold/replay/work"
)

const (
	// rowsInView is how many commits or checks show before the rest fold.
	rowsInView = 6
	// foldedRowsPerPage is how many of the rest are drawn at a time.
	foldedRowsPerPage = 50
	// runsPerPage is the same for a check's runs.
	runsPerPage = 200
	// runsInPlace is how many runs of a check are drawn with the page.
	runsInPlace = 16
)

// Summary is what a session delivered and what it took.
type Summary struct {
	*Renderer
	// Turns is all of the session's.
	Turns     []*replay.Turn
	Work      replay.Work
	Spending  replay.Spending
	Prices    price.Table
	Changes   Changes
	Delegated Delegated
	// Mark changes when the summary may have.
	Mark string
}

func (s *Summary) agentTime() (total time.Duration) {
	for _, turn := range s.Turns {
		total += turn.AgentTime()
	}
	return total
}

// deliveredAt is the place of the call, or of the command that the user ran.
func deliveredAt(d replay.Delivery) Place {
	if d.Step == work.Opener {
		return placeOf(d.Turn, "o", 0)
	}
	return StepPlace(d.Turn, d.Step)
}

func turnName(turn *replay.Turn) string {
	return "turn " + itoa(max(turn.Number(), 1)) + when(turn.Abandoned, ", rewound")
}

func refName(deed work.Deed) string {
	if deed.Kind == work.PullRequest {
		return "#" + path.Base(deed.Ref)
	}
	return deed.Ref[:min(len(deed.Ref), shortHash)]
}

// testFigure is a failure of tests that still stands, or else their last run. Its run has no result if there is neither.
func testFigure(delivered replay.Work) (name string, run replay.Delivery) {
	judged := slices.DeleteFunc(rank(delivered.Checks), func(check rankedCheck) bool { return check.Kind != work.Test || check.Last == "" })
	if len(judged) == 0 {
		return "", run
	}
	first := slices.MinFunc(judged, rankedCheck.compare)
	name = cmp.Or(when(first.Last == delivered.LastTest, "Last test run"), "An earlier test run")
	return name + when(first.EditsSince, ", edits since"), *lastJudged(first.Check)
}

// lastJudged is the last run that has a result, or else the last.
func lastJudged(check *replay.Check) *replay.Delivery {
	for i := len(check.Runs) - 1; i >= 0; i-- {
		if check.Runs[i].Result != "" {
			return &check.Runs[i]
		}
	}
	return &check.Runs[len(check.Runs)-1]
}

// rankedCheck is a check with what it is sorted by. Failed is 1 or 0.
type rankedCheck struct {
	*replay.Check
	failed, turn, step int
}

func rank(checks []replay.Check) []rankedCheck {
	ranked := make([]rankedCheck, len(checks))
	for i := range checks {
		last := lastJudged(&checks[i])
		if ranked[i] = (rankedCheck{Check: &checks[i], turn: last.Turn.N, step: last.Step}); checks[i].Last == work.Failed {
			ranked[i].failed = 1
		}
	}
	return ranked
}

// compare puts failures first, so that none is folded away, and then those that ran last.
func (a rankedCheck) compare(b rankedCheck) int {
	if order := cmp.Or(b.failed-a.failed, b.turn-a.turn, b.step-a.step); order != 0 {
		return order
	}
	return cmp.Compare(a.Kind, b.Kind)
}

func checksByLastRun(checks []replay.Check) []rankedCheck {
	ranked := rank(checks)
	slices.SortFunc(ranked, rankedCheck.compare)
	return ranked
}

// RowList is the commits or the checks, of which a page draws only the first.
type RowList struct {
	name  string
	count int
	row   func(i int) templ.Component
}

// Rows finds a list by its name.
func (s *Summary) Rows(name string) RowList {
	if name == "checks" {
		checks := checksByLastRun(s.Work.Checks)
		return RowList{name, len(checks), func(i int) templ.Component { return s.check(*checks[i].Check, CheckKey(*checks[i].Check)) }}
	}
	own := slices.Concat(s.Work.PullRequests, s.Work.Commits)
	return RowList{"commits", len(own) + len(s.Delegated.commits), func(i int) templ.Component {
		if i < len(own) {
			return commitRow(own[i], s.Permalink(deliveredAt(own[i])), turnName(own[i].Turn))
		}
		commit := s.Delegated.commits[i-len(own)]
		return commitRow(commit.Delivery, commit.url, "subagent")
	}}
}

func runCounts(check replay.Check) string {
	failed := 0
	for _, run := range check.Runs {
		if run.Result == work.Failed {
			failed++
		}
	}
	return Count(len(check.Runs), "run") + when(failed > 0 && len(check.Runs) > 1, ", "+itoa(failed)+" failed")
}

func resultName(result work.Result) string { return cmp.Or(string(result), "result unknown") }

func resultSign(result work.Result) string {
	return cmp.Or(when(result == work.Passed, "✓"), when(result == work.Failed, "✕"), "?")
}

// CheckKey names a check in an address.
func CheckKey(check replay.Check) string { return keyOf(string(check.Kind) + " " + check.Name) }

func keyOf(text string) string { return strconv.FormatUint(replay.KeyOf(text), 36) }
