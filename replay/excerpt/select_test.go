package excerpt_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
)

func TestParseRange(t *testing.T) {
	for text, want := range map[string]excerpt.Range{"": {}, "3": {First: 3, Last: 3}, "2-5": {First: 2, Last: 5}, "2-": {First: 2}} {
		if got, err := excerpt.ParseRange(text); got != want || err != nil || got.String() != text {
			t.Errorf("%q gave %#v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{"4-6, 1": "1,4-6", "1,2,3": "1-3", "2-,5,1": "1-", "7-,1–3,2": "1-3,7-"} {
		if got, err := excerpt.ParseRange(text); got.String() != want || err != nil {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"0", "-3", "-", "5-2", "2-0", "two", "1-2-3", "1,,2", "99999999999999999999"} {
		if _, err := excerpt.ParseRange(text); err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("%q gave the error %v", text, err)
		}
	}
}

func TestBadSelections(t *testing.T) {
	for want, s := range map[string]excerpt.Selection{
		"the session has 3 turns": {Turns: excerpt.Range{First: 4}},
		"count from 1":            {Turns: excerpt.Range{Last: 2}},
		"messages, work or all":   {Content: "most"},
	} {
		if got, err := formattest.Select(marked(), s); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave the error %v, want %q", s, err, want)
		}
	}
}

func spend(n int64) replay.Event {
	return replay.Event{Kind: replay.Spent, Usage: &replay.Usage{Tokens: replay.Tokens{Input: n}}}
}

// marked is a session in which each piece of content is a word with a leading @.
func marked() *replay.Transcript {
	picture := []replay.Image{{Data: []byte("picture")}}
	transcript := session(
		replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: "@title", Dir: "@dir", Branch: "@branch"}},
		replay.Event{Kind: replay.Commands, Names: []string{"@advertised", "review"}},
		replay.Event{Kind: replay.Prompt, ID: "one", Text: "@first", Images: picture},
		replay.Event{Kind: replay.Thinking, Text: "@thinking"},
		replay.Event{Kind: replay.Call, ID: "@callid",
			Tool: &replay.Tool{Kind: replay.ToolEdit, Name: "@name", Target: "@replaced", Input: "@input"}},
		replay.Event{Kind: replay.Call, ID: "@callid", Join: replay.Replace, Tool: &replay.Tool{Target: "@target"}},
		replay.Event{Kind: replay.Permission, ID: "@callid", Names: []string{"@option"}},
		replay.Event{Kind: replay.Result, ID: "@callid", Text: "@output", Images: picture,
			Outcome: &replay.Outcome{Diffs: []replay.Diff{{Patch: "@diff"}}}},
		replay.Event{Kind: replay.Call, ID: "q", Tool: &replay.Tool{Kind: replay.ToolQuestion, Questions: []replay.Question{{Text: "@question"}}}},
		replay.Event{Kind: replay.Result, ID: "q", Text: "@answer"},
		replay.Event{Kind: replay.Note, Text: "@note"},
		replay.Event{Kind: replay.Unknown, Text: "@raw"},
		spend(1),
		replay.Event{Kind: replay.Prompt, Text: "@rewound"},
		spend(10),
		replay.Event{Kind: replay.Rewind, ID: "one"},
		replay.Event{Kind: replay.Task, Text: "@taskbody…", Task: &replay.TaskInfo{Status: "completed", Result: "@taskbody and more"}},
		replay.Event{Kind: replay.Call, ID: "agent", Tool: &replay.Tool{Kind: replay.ToolSubagent, Body: "@brief"}},
		replay.Event{Kind: replay.Compaction, Text: "@summary"},
		replay.Event{Kind: replay.Message, Text: "@prose"},
		spend(100),
		replay.Event{Kind: replay.Shell, Text: "@shell"},
		replay.Event{Kind: replay.Output, Text: "@printed"},
		replay.Event{Kind: replay.About, Facts: &replay.Facts{Branch: "@later"}},
		replay.Event{Kind: replay.Prompt, Text: "/review"},
	)
	subagent := session(replay.Event{Kind: replay.Prompt, Text: "@brief"}, replay.Event{Kind: replay.Message, Text: "@subagent"}, spend(1000))
	subagent.ID, transcript.Leaf, transcript.Subagents = "sub", "@leaf", []*replay.Transcript{subagent}
	return transcript
}

func TestWhatEachSelectionHolds(t *testing.T) {
	const (
		messages = "title dir branch later first question answer prose shell"
		work     = messages + " callid name target input option diff"
		all      = work + " thinking output note taskbody brief subagent summary printed"
	)
	for _, c := range []struct {
		excerpt.Selection
		words    string
		tokens   int64
		pictures int
	}{
		{excerpt.Selection{Content: excerpt.Messages}, messages, 1111, 0},
		{excerpt.Selection{}, work, 1111, 0},
		{excerpt.Selection{Content: excerpt.All}, all, 1111, 2},
		{excerpt.Everything, all + " rewound advertised leaf", 1111, 2},
		{excerpt.Selection{Content: excerpt.All, Turns: excerpt.Range{First: 2, Last: 2}}, "dir branch taskbody brief subagent prose", 1100, 0},
		{
			excerpt.Selection{Content: excerpt.Messages, Turns: excerpt.Range{First: 1, Last: 2}}, "dir branch first question answer prose", 1101, 0,
		},
		{excerpt.Selection{Content: excerpt.All, Turns: excerpt.Range{First: 3}}, "dir later", 0, 0},
	} {
		selected := mustSelect(t, marked(), c.Selection)
		out := encoded(t, selected)
		var got []string
		for _, word := range regexp.MustCompile(`@\w+`).FindAllString(out, -1) {
			got = append(got, word[1:])
		}
		slices.Sort(got)
		if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(c.words)), slices.Compact(got)); diff != "" {
			t.Errorf("%+v (-want +got):\n%s", c.Selection, diff)
		}
		if total, pictures := tokens(selected.Play()), strings.Count(out, `"data"`); total != c.tokens || pictures != c.pictures {
			t.Errorf("%+v has %d tokens and %d pictures", c.Selection, total, pictures)
		}
	}
}

func TestARangeHasItsOwnTitleAndClock(t *testing.T) {
	transcript := session(
		replay.Event{Kind: replay.Prompt, Text: "First", At: 1},
		replay.Event{Kind: replay.Prompt, Text: "Second", At: 2},
		replay.Event{Kind: replay.Prompt, Text: "Third", At: 3},
		replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: "All three"}},
	)
	played := mustSelect(t, transcript, excerpt.Selection{Turns: excerpt.Range{First: 2, Last: 2}}).Play()
	got := []any{played.Title, played.UpdatedAt, played.Summary.Turns, formattest.Sketch(played, true)}
	if diff := cmp.Diff([]any{"Second", int64(2), 1, []string{"prompt: Second | cut_off"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSubagentsFollowTheirTurns(t *testing.T) {
	starts := func(id string) replay.Event {
		return replay.Event{Kind: replay.Result, Outcome: &replay.Outcome{Subagent: id}}
	}
	prompt := replay.Event{Kind: replay.Prompt, Text: "Go"}
	transcript := session(prompt, starts("own"), starts("resumed"), prompt, starts("resumed"), starts("later"))
	for _, id := range []string{"own", "nested", "resumed", "later", "unclaimed"} {
		transcript.Subagents = append(transcript.Subagents, &replay.Transcript{Head: replay.Head{ID: id}})
	}
	transcript.Subagents[0].Events = []replay.Event{starts("nested")}
	for turns, want := range map[excerpt.Range]string{{}: "own nested resumed later unclaimed",
		{First: 1, Last: 1}: "own nested", {First: 2}: "later"} {
		var got []string
		for _, subagent := range mustSelect(t, transcript, excerpt.Selection{Turns: turns, Content: excerpt.All}).Subagents {
			got = append(got, subagent.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("turns %q hold %v, want %s", turns, got, want)
		}
	}
}
