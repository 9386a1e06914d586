package excerpt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
)

// chat writes events in short: "title=T", "name=T", "back=ID", "restart", or the id and text of an answered prompt.
func chat(script string) *replay.Transcript {
	transcript := session()
	for word := range strings.FieldsSeq(script) {
		var events []replay.Event
		switch action, value, _ := strings.Cut(word, "="); action {
		case "title":
			events = append(events, replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: value, TitleRank: replay.TitleGenerated}})
		case "name":
			events = append(events, replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: value, TitleRank: replay.TitleChosen}})
		case "back":
			events = append(events, replay.Event{Kind: replay.Rewind, ID: value, Count: 99})
		case "restart":
			events = append(events, replay.Event{Kind: replay.Rewind, Doubtful: true})
		default:
			events = append(events, replay.Event{Kind: replay.Prompt, ID: word, Text: word}, replay.Event{Kind: replay.Message, Text: "ok"})
		}
		transcript.Events = append(transcript.Events, events...)
	}
	return transcript
}

// take returns an excerpt's title and numbered prompts.
func take(t *testing.T, transcript *replay.Transcript, s excerpt.Selection) (string, excerpt.Report) {
	t.Helper()
	selected, report, err := formattest.Take(transcript, s)
	if err != nil {
		t.Fatal(err)
	}
	played := selected.Play()
	shown := played.Title + ":"
	for _, turn := range played.Turns {
		shown += fmt.Sprint(" ", turn.Number(), turn.Label)
	}
	if played.Summary.Turns != len(played.Turns) {
		t.Errorf("%s counts %d turns", shown, played.Summary.Turns)
	}
	return shown, report
}

func TestWithdrawnTurnsAndTheirTitlesAreLeftOut(t *testing.T) {
	for script, want := range map[string]string{
		"a title=T b back=a c":               "T: 1a 2c",
		"a b title=oops back=a c":            "a: 1a 2c",
		"a title=T b title=oops back=a c":    "T: 1a 2c",
		"a b title=oops back=a c title=oops": "a: 1a 2c",
		"a title=T b title=T back=a c":       "T: 1a 2c",
		"title=oops a back= b":               "b: 1b",
		"name=mine a back= b":                "mine: 1b",
		"title=T a b back=a c":               "T: 1a 2c",
		"a title=oops b restart c":           "c: 3c",
	} {
		if got, _ := take(t, chat(script), excerpt.Selection{}); got != want {
			t.Errorf("%s gave %q, want %q", script, got, want)
		}
	}
}

func TestDoubtfulTurnsAreCountedAndCanBeIncluded(t *testing.T) {
	transcript := chat("a title=T b x back=b restart c")
	transcript.Events = append(transcript.Events, replay.Event{Kind: replay.Compaction, Text: "retold"})
	if got, report := take(t, transcript, excerpt.Selection{KeepDoubtful: true}); got != "T: 1a 2b 3c" ||
		report.Doubtful != 2 || report.Rewound != 1 {
		t.Errorf("got %q, %+v", got, report)
	}
	if got, report := take(t, transcript, excerpt.Selection{Turns: excerpt.Range{First: 2, Last: 2}}); got != ":" || report.Doubtful != 1 {
		t.Errorf("got %q, %+v", got, report)
	}
	if out := encoded(t, mustSelect(t, transcript, excerpt.Selection{Content: excerpt.All})); strings.Contains(out, "retold") {
		t.Errorf("a summary of doubtful turns is left in %s", out)
	}
	if got, _ := take(t, mustSelect(t, transcript, excerpt.Everything), excerpt.Selection{}); got != "c: 3c" {
		t.Errorf("a whole export forgets its doubts: %q", got)
	}
}

func TestAPinnedLinkHoldsTheChosenTurnsOrNothing(t *testing.T) {
	for _, c := range []struct{ before, turns, after, want string }{
		{"a b c", "2", "d", "b: 2b"},
		{"a b c", "2", "back=a d", ":"},
		{"a b c", "2-3", "back=b d e", "b: 2b"},
		{"a b c", "2-9", "d", "b: 2b 3c"},
		{"a b c", "2-", "back=b d e", "b: 2b 3d 4e"},
		{"a b c", "2-", "back=a d e", "d: 2d 3e"},
		{"a b c", "3-", "back=a d e", "e: 3e"},
		{"a b c", "2-", "restart d", ":"},
		{"a b c", "2-", "restart d e", "e: 5e"},
		{"a b c", "1,3", "d", "a: 1a 3c"},
		{"a b c", "1,3", "back=b d", "a: 1a"},
		{"a b c", "1,3-", "d", "a: 1a 3c 4d"},
		{"a b c", "1,3-", "back=a d e", "a: 1a 3e"},
		{"a b back=a c d", "1-3", "back=b", "a: 1a"},
		{"a title=T", "", "b name=renamed", "T: 1a 2b"},
		{"a", "", "title=later b", "a: 1a 2b"},
		{"a b title=oops", "", "back=a c name=renamed", "a: 1a 2c"},
		{"oops", "", "back= b", "b: 1b"},
	} {
		turns, _ := excerpt.ParseRange(c.turns)
		shown, report := take(t, chat(c.before), excerpt.Selection{Turns: turns})
		title, _, _ := strings.Cut(shown, ":")
		// A link's title has been redacted, so it need not match the session's.
		s := excerpt.Selection{Turns: turns, Pin: report.Pin, Title: strings.ReplaceAll(title, "oops", "[REDACTED]")}
		got, again := take(t, chat(c.before+" "+c.after), s)
		if got != c.want || again.Pin != report.Pin {
			t.Errorf("%+v gave %q, and the pin %s became %s", c, got, report.Pin, again.Pin)
		}
	}
}

func TestAPinKnowsATurnByMoreThanItsPlace(t *testing.T) {
	prompts := func(second string) *replay.Transcript {
		return session(replay.Event{Kind: replay.Prompt, Text: "a"}, replay.Event{Kind: replay.Prompt, Text: second})
	}
	s := excerpt.Selection{Turns: excerpt.Range{First: 2, Last: 2}}
	_, report := take(t, prompts("public"), s)
	s.Pin = report.Pin
	if got, _ := take(t, prompts("private"), s); got != ":" {
		t.Errorf("a rewritten file gave %q", got)
	}
	s.Turns.First = 1
	if got, _ := take(t, prompts("other"), s); got != "a: 1a 2other" {
		t.Errorf("a new range gave %q", got)
	}
	if _, err := formattest.Select(prompts("b"), excerpt.Selection{Pin: "cut short"}); err == nil {
		t.Error("a damaged pin was taken")
	}
}

func TestOnlyFinishedStepsFollow(t *testing.T) {
	events := []replay.Event{
		{Kind: replay.Prompt, Text: "go"},
		{Kind: replay.Message, Text: "one"},
		{Kind: replay.Message, Text: "two", Join: replay.Append},
		{Kind: replay.Call, ID: "c", Tool: &replay.Tool{Target: "run"}},
		{Kind: replay.Result, ID: "c"},
		{Kind: replay.Message, Text: "last"},
		{Kind: replay.End, Ending: replay.Clean},
	}
	for n, want := range []string{"go", "go", "go", "go onetwo", "go onetwo run", "go onetwo run", "go onetwo run last"} {
		out := encoded(t, mustSelect(t, session(events[:n+1]...), excerpt.Selection{FinishedOnly: true}))
		got := slices.DeleteFunc([]string{"go", "one", "onetwo", "run", "last"}, func(word string) bool {
			return !strings.Contains(out, `"`+word+`"`)
		})
		if strings.Join(got, " ") != want {
			t.Errorf("after %d events it holds %v, want %s", n+1, got, want)
		}
	}
	if out := encoded(t, mustSelect(t, chat("a b"), excerpt.Selection{FinishedOnly: true})); strings.Count(out, `"ok"`) != 2 {
		t.Errorf("a format that writes whole messages waits for an end: %s", out)
	}
}
