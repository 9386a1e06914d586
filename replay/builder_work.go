package replay

import (
	"cmp"
	"slices"

	"turnfold/replay/work"
)

// track shows the Tracker an event of the call at record, after the step has taken it in.
func (b *Builder) track(call *Step, record *CallRecord, e *Event) {
	place := work.Place{Turn: record.Turn, Step: record.Step}
	if len(e.Deeds) > 0 {
		b.keepStated(place, e.Deeds)
		return
	}
	if tool := e.Tool; tool != nil {
		b.Work.Called(work.Call{
			Place: place, Key: call.Key, Tool: tool.Name, Target: tool.Target, Purpose: tool.Purpose,
			Shell: call.Tool == ToolRun, Opaque: call.Tool == ToolOther, Dir: tool.Dir, Keeps: tool.Keeps,
		})
	}
	switch {
	case record.Uncalled:
		b.Early = &Event{Kind: Result, ID: e.ID, Text: e.Text, Outcome: e.Outcome, Withheld: e.Withheld}
	case e.Kind == Result:
		b.keepFindings(b.Work.Returned(place, returned(call, e)))
	case b.Early != nil && b.Early.ID == e.ID && e.ID != "":
		b.keepFindings(b.Work.Returned(place, returned(call, b.Early)))
		b.Early = nil
	case e.Tool != nil && e.Tool.NoResult:
		b.keepFindings(b.Work.Returned(place, work.Return{Unrecorded: true}))
	}
}

func returned(call *Step, result *Event) work.Return {
	o := result.outcome()
	// A failure with no exit code may be a timeout or a hook's refusal.
	exit := work.Exit{Known: !o.Background && (!o.Failed || o.ExitCode != 0), Code: o.ExitCode, Running: o.Background}
	return work.Return{Output: result.Text, Unrecorded: result.Withheld, Exit: exit, Denied: call.Status == Denied, Job: o.Job}
}

// trackOpener follows the commands that the user runs, and the news of background tasks.
func (b *Builder) trackOpener(turn *Turn, e *Event, step Step) {
	if task := e.Task; task != nil {
		b.keepFindings(b.Work.Notified(work.Notice{Key: KeyOf(task.CallID), Summary: e.Text, Output: task.Result, Status: task.Status}))
	}
	switch {
	case e.Kind != Shell || len(turn.Openers) == 0 || turn.Openers[0].Seq != step.Seq:
	case len(e.Deeds) > 0:
		b.keepStated(work.Place{Turn: turn.N, Step: work.Opener}, e.Deeds)
	case e.Tool != nil:
		b.Work.Typed(turn.N, e.Text, e.Tool.Dir)
	default:
		b.Work.Typed(turn.N, e.Text, "")
	}
}

// keepStated takes a share's word for what a command did. The Tracker never hears of that command, so it adds nothing.
func (b *Builder) keepStated(place work.Place, deeds []Deed) {
	room := max(maxNames-len(b.turn(place.Turn).stepOrOpener(place.Step).Deeds), 0)
	var findings []work.Finding
	for _, d := range deeds[:min(len(deeds), room)] {
		deed := work.Deed{Kind: work.Kind(d.Kind), Name: d.Name, Ref: d.Ref, Result: work.Result(d.Status), Tally: d.Tally}
		deed.Scope, deed.Replaces = work.Scope{Dir: d.Dir, Targets: d.Targets, Filter: d.Filter}, d.Replaces
		findings = append(findings, work.Finding{Place: place, Deed: b.Work.Stated(deed)})
	}
	b.keepFindings(findings)
}

// keepFindings puts findings on their steps.
func (b *Builder) keepFindings(findings []work.Finding) {
	for _, found := range findings {
		turn := b.turn(found.Place.Turn)
		deed, step := found.Deed, turn.stepOrOpener(found.Place.Step)
		step.Deeds = deed.AddTo(step.Deeds)
		switch {
		case deed.Kind == work.Commit && deed.Ref != "" && deed.Replaces == "":
			b.Summary.Commits++
		case deed.Kind == work.PullRequest:
			b.Summary.PullRequests++
			b.Summary.LastPullRequest = deed.Ref
		case deed.Kind == work.Test:
			for _, kept := range step.Deeds {
				b.noteTests(turn, found.Place.Step, kept)
			}
		}
	}
}

// noteTests brings TestRuns up to date with one of a turn's deeds.
func (b *Builder) noteTests(turn *Turn, step int, deed work.Deed) {
	if deed.Kind != work.Test {
		return
	}
	deed.Tally, b.retested = "", true
	run := work.Finding{Place: work.Place{Turn: turn.N, Step: step}, Deed: deed}
	at, listed := slices.BinarySearchFunc(b.TestRuns, run, func(x, y work.Finding) int {
		return cmp.Or(x.Place.Turn-y.Place.Turn, x.Place.Step-y.Place.Step)
	})
	if listed {
		b.TestRuns = slices.Delete(b.TestRuns, at, at+1)
	}
	if !turn.Abandoned {
		b.TestRuns = slices.Insert(b.TestRuns, at, run)
	}
}

// sumUpTests gives the result that WorkOf would, and loads no turn.
func (b *Builder) sumUpTests() {
	if !b.retested {
		return
	}
	var checks checkLog
	for _, run := range b.TestRuns {
		checks.judge(&run.Deed)
	}
	b.Summary.Tests, b.retested = checks.tests(), false
}
