package replay_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/replay"
)

// rowsOf puts each fold in brackets.
func rowsOf(layout replay.Layout) string {
	rows := make([]string, len(layout.Rows))
	for i, row := range layout.Rows {
		if row.Fold != nil {
			rows[i] = "[" + stepNames(layout.Turn, row.Fold.Steps...) + "]"
		} else {
			rows[i] = stepNames(layout.Turn, row.Step)
		}
	}
	return strings.Join(rows, " ")
}

func layOut(steps events, display replay.Display) replay.Layout {
	return play(append(events{prompt}, steps...)).Turns[0].LayOut(display)
}

func TestWhatFolds(t *testing.T) {
	final := replay.Event{Kind: replay.Message, Text: "Done.", Final: true}
	for name, c := range map[string]struct {
		steps   events
		rows    string
		closing []int
	}{
		"only an answer": {events{message}, "message", []int{0}},
		"messages between calls": {
			events{message, call, thought, message, call, message}, "[message call thinking message call] message", []int{5},
		},
		"a run of messages":        {events{call, message, message}, "[call] message message", []int{1, 2}},
		"thinking inside the run":  {events{call, message, thought, message}, "[call thinking] message message", []int{1, 3}},
		"a to-do update inside it": {events{message, todo, message}, "[todo] message message", []int{0, 2}},
		"a to-do update after it":  {events{message, todo}, "[message todo]", nil},
		"a notification after it":  {events{call, message, notification}, "[call task] message", []int{1}},
		"a notification in work":   {events{call, notification, message}, "[call task] message", []int{2}},

		"an answer that a hook sent back": {events{call, message, sentBack, note, call, message}, "[call] message [note call] message", []int{4}},
		"an answer that is flagged":       {events{final, call, message}, "message [call] message", []int{2}},
		"an earlier answer and no other":  {events{message, sentBack, call}, "message [call]", []int{0}},

		"a question and its lead-up": {events{call, message, question, result("question"), call}, "[call] message question [call]", nil},
		"a plan":                     {events{message, todo, plan, result("plan"), message}, "[todo] message plan message", []int{3}},
		"a permission, once given":   {events{running("a"), permission("a"), decision("a", false), result("a")}, "[call]", nil},
		"what the user typed":        {events{call, interjection, call, message}, "[call] prompt [call] message", []int{3}},

		"a compaction during the work": {events{call, compaction, message}, "[call compaction] message", []int{2}},
		"an error that it got past":    {events{call, errored, message}, "[call note] message", []int{2}},
	} {
		layout := layOut(append(c.steps, ended), replay.Display{})
		if got := rowsOf(layout); got != c.rows || !slices.Equal(layout.Closing, c.closing) {
			t.Errorf("%s: it is %q closing with %v, want %q closing with %v", name, got, layout.Closing, c.rows, c.closing)
		}
	}
}

func TestOtherDensitiesShowEveryMessage(t *testing.T) {
	for _, density := range []replay.Density{replay.Messages, replay.Everything} {
		layout := layOut(events{thought, message, call, message, call, ended}, replay.Display{Density: density})
		if got := rowsOf(layout); got != "[thinking] message [call] message [call]" || layout.LastMessage != -1 {
			t.Errorf("%s: it is %q, and repeats step %d", density, got, layout.LastMessage)
		}
	}
}

func TestWhatFollowsTheFolds(t *testing.T) {
	live, blocked := replay.Display{Live: true}, replay.Display{Live: true, Activity: replay.Blocked}
	twoCalls := events{running("a"), running("b")}

	if got := layOut(events{message, call, message, call, ended}, live).LastMessage; got != 2 {
		t.Errorf("a turn with no closing message dims step %d, and not its last message", got)
	}
	if got := layOut(events{message, ended, compaction}, live); !slices.Equal(got.Markers, []int{1}) || rowsOf(got) != "message" {
		t.Errorf("a compaction after the answer gives %q with markers %v", rowsOf(got), got.Markers)
	}
	if got := layOut(twoCalls, live).Current; got != 1 {
		t.Errorf("the current call is step %d, and not the newest", got)
	}
	if got := layOut(append(twoCalls, permission("b")), live).Permissions; !slices.Equal(got, []int{1}) {
		t.Errorf("steps %v ask for permission, and not the one that the file names", got)
	}
	if got := layOut(twoCalls, blocked).Permissions; !slices.Equal(got, []int{0}) {
		t.Errorf("where the file names none, steps %v ask for permission, and not the oldest", got)
	}
	if got := layOut(events{started("a", replay.ToolSubagent)}, blocked).Permissions; len(got) > 0 {
		t.Errorf("a subagent's permission prompt is put down to the call that started it: %v", got)
	}
}

func TestTheSeamCountsItsFold(t *testing.T) {
	edit := func(id, path string) replay.Event {
		diffs := []replay.Diff{{Path: path, Old: "a\n", New: "b\nc\n"}}
		return replay.Event{Kind: replay.Call, ID: id, Tool: &replay.Tool{Kind: replay.ToolEdit, Diffs: diffs}}
	}
	session := events{
		prompt, thought, message,
		edit("first", "a.go"), result("first"),
		edit("again", "a.go"), result("again"),
		edit("failed", "b.go"), {Kind: replay.Result, ID: "failed", Outcome: &replay.Outcome{Failed: true}},
		edit("denied", "c.go"), permission("denied"), decision("denied", true), result("denied"),
		message, ended,
	}
	for i := range session {
		session[i].At = int64(1+i) * time.Second.Milliseconds()
	}
	layout := play(session).Turns[0].LayOut(replay.Display{})
	want := replay.Seam{ToolCalls: 4, Messages: 1, Failed: 2, Files: 1, Added: 4, Removed: 2, Duration: 12 * time.Second}
	if folds := layout.Folds(); len(folds) != 1 || folds[0].Seam != want {
		t.Errorf("it is %q with the seam %+v, want %+v", rowsOf(layout), folds[0].Seam, want)
	}
}

func TestTheClosingTextJoinsItsParts(t *testing.T) {
	session := play(events{
		prompt,
		{Kind: replay.Message, ID: "m", Text: "A draft."},
		{Kind: replay.Message, ID: "m", Text: "It is ", Join: replay.Replace},
		{Kind: replay.Message, Text: "fixed.", Join: replay.Append},
		thought, message, ended,
	})
	layout := session.Turns[0].LayOut(replay.Display{})
	if got := layout.ClosingText(session.Events); got != "It is fixed.\n\nDone." {
		t.Errorf("it is %q", got)
	}
}
