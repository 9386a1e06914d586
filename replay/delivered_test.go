package replay_test

import (
	"reflect"
	"slices"
	"testing"

	"turnfold/replay"
	"turnfold/replay/work"
)

func ran(id, command, output string, outcome *replay.Outcome) []replay.Event {
	return []replay.Event{
		{Kind: replay.Call, ID: id, At: 5, Tool: &replay.Tool{Kind: replay.ToolRun, Target: command}},
		{Kind: replay.Result, ID: id, Text: output, Outcome: outcome},
	}
}

func edited(at int64) []replay.Event {
	tool := &replay.Tool{Kind: replay.ToolEdit, NoResult: true, Diffs: []replay.Diff{{Path: "a", New: "x"}}}
	return []replay.Event{{Kind: replay.Call, ID: "edit", At: at, Tool: tool}}
}

func prompted(id string) []replay.Event {
	return []replay.Event{{Kind: replay.Prompt, ID: id, Text: id}}
}

func TestWorkIsTheSameAtEveryCut(t *testing.T) {
	resultFirst := ran("c", "git commit -m A", "[main abc1234] A", nil)
	slices.Reverse(resultFirst)
	events := slices.Concat(
		prompted("one"), resultFirst, ran("m", "git merge x -m M", "Merge made by ort", nil),
		ran("t", "pytest", "Running with ID: b7636e2", &replay.Outcome{Background: true}), edited(6), ran("l", "go vet", "", nil),
		prompted("two"), []replay.Event{{Kind: replay.Task, MidTurn: true, Task: &replay.TaskInfo{CallID: "t", Status: "failed"}}},
		ran("g", "git log --oneline", "def5678 M", nil), ran("no", "pytest", "", &replay.Outcome{Failed: true, Denied: true}),
		prompted("three"), ran("p", "pytest && git commit -m B", "[main 1234abc] B", nil),
		[]replay.Event{{Kind: replay.Rewind, Count: 1}}, prompted("four"),
	)
	whole := (&replay.Transcript{Events: events}).Play()
	w := whole.Work()
	if len(w.Commits) != 3 || w.Commits[1].Ref != "def5678" || w.Commits[1].Turn.ID != "one" || !w.Commits[2].Turn.Abandoned {
		t.Errorf("commits: %+v", w.Commits)
	}
	if len(w.Checks) != 2 || len(w.Checks[0].Runs) != 1 || w.LastTest != work.Failed || !w.Checks[0].EditsSince || w.Checks[1].EditsSince {
		t.Errorf("checks: %+v", w.Checks)
	}

	for i := range events {
		_, s := playOneByOne(t, events[:i+1])
		soFar := (&replay.Transcript{Events: events[:i+1]}).Play().Work()
		if s.Tests != soFar.Tests || s.Commits != len(soFar.Commits) {
			t.Errorf("after event %d the summary has %d commits and %q, and the turns %+v", i, s.Commits, s.Tests, soFar)
		}
	}
	if turns, _ := playOneByOne(t, events); !reflect.DeepEqual(turns, whole.Turns) {
		t.Error("the turns differ when read as appends")
	}
}

func TestASummaryShowsAFailureThatStillStands(t *testing.T) {
	failed := &replay.Outcome{Failed: true, ExitCode: 1}
	events := slices.Concat(prompted("one"), ran("a", "cd api && pytest", "", failed), prompted("two"), ran("b", "pytest", "", nil))
	fixed := slices.Concat(events, prompted("three"), ran("c", "cd api && pytest", "", nil))
	rewound := slices.Concat(fixed, []replay.Event{{Kind: replay.Rewind, Count: 1}})
	restored := slices.Concat(rewound, prompted("four"), []replay.Event{{Kind: replay.Rewind, ID: "three"}})
	for i, c := range []struct {
		events []replay.Event
		want   work.Result
	}{{events, work.Failed}, {fixed, work.Passed}, {rewound, work.Failed}, {restored, work.Passed}} {
		played := (&replay.Transcript{Events: c.events}).Play()
		if w := played.Work(); played.Tests != c.want || w.Tests != c.want || w.LastTest != work.Passed {
			t.Errorf("%d: the summary has %q, the work %q, and its last test %q", i, played.Tests, w.Tests, w.LastTest)
		}
	}
}

func TestCommandsThatTheUserRanCount(t *testing.T) {
	for output, want := range map[string]work.Result{"ok  \ta\t1s": work.Passed, "FAIL": work.Failed, "interrupted": ""} {
		played := (&replay.Transcript{Events: []replay.Event{
			{Kind: replay.Shell, Text: "git commit -m A; go test"}, {Kind: replay.Output, Text: "[main abc1234] A"},
			{Kind: replay.Output, Text: output, Join: replay.Append},
		}}).Play()
		if w := played.Work(); w.LastTest != want || played.Tests != want || len(w.Commits) != 1 || played.Commits != 1 {
			t.Errorf("%q: got %+v, want %q", output, w, want)
		}
	}
}

func TestSubagentsCountOnlyForTheirEdits(t *testing.T) {
	subagent := &replay.Transcript{Events: slices.Concat(ran("c", "git commit -m A", "[main abc1234] A", nil), edited(9))}
	w := (&replay.Transcript{Events: ran("t", "pytest", "", nil), Subagents: []*replay.Transcript{subagent}}).Play().Work()
	if len(w.Commits) != 0 || !w.Checks[0].EditsSince {
		t.Errorf("got %+v", w)
	}
}
