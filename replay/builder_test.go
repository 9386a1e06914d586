package replay_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"turnfold/replay"
)

func named(id string, event replay.Event) replay.Event {
	event.ID = id
	return event
}

func rewoundTo(id string) replay.Event { return replay.Event{Kind: replay.Rewind, ID: id} }

func rewoundBy(turns int) replay.Event { return replay.Event{Kind: replay.Rewind, Count: turns} }

// turnsOf gives each turn's number, opener and steps. A turn that the header does not count has a word in place of its number.
func turnsOf(turns []*replay.Turn) string {
	var all []string
	for _, turn := range turns {
		number := fmt.Sprint(turn.Number())
		switch {
		case turn.Abandoned:
			number = "rewound"
		case !turn.Counts():
			number = "local"
		case turn.Doubtful:
			number += "?"
		}
		positions := make([]int, len(turn.Steps))
		for i := range positions {
			positions[i] = i
		}
		all = append(all, fmt.Sprintf("%s %s(%s)", number, turn.Opener, stepNames(turn, positions...)))
	}
	return strings.Join(all, ", ")
}

var one, two, three = named("one", prompt), named("two", prompt), named("three", prompt)

var groupings = map[string]struct {
	events events
	turns  string
}{
	"a slash command":                  {events{typed("/review it"), message}, "1 command(message)"},
	"a prompt that starts with a path": {events{typed("/etc/hosts is wrong"), message}, "1 prompt(message)"},
	"a command with a slash in it":     {events{{Kind: replay.Prompt, Text: "/git/commit", Advertised: true}}, "1 command()"},
	"a shell command":                  {events{shell, printed, prompt}, "local shell(), 1 prompt()"},
	"a file with no prompt":            {events{call, message}, "1 none(call message)"},
	"a prompt with no text":            {events{typed(" "), message}, "1 none(message)"},
	"an image with no text":            {events{{Kind: replay.Prompt, Images: []replay.Image{{}}}}, "1 prompt()"},

	"several wakings in a row":       {events{prompt, ended, woken, woken, message}, "1 prompt(), 2 task(message)"},
	"a notification during the work": {events{prompt, call, notification, message}, "1 prompt(call task message)"},
	"a notification after it":        {events{prompt, message, ended, notification}, "1 prompt(message), 2 task()"},
	"a prompt during the work":       {events{prompt, call, interjection}, "1 prompt(call prompt)"},
	"a queued prompt that came late": {events{prompt, message, ended, interjection}, "1 prompt(message), 2 prompt()"},
	"compactions":                    {events{compaction, prompt, message, ended, compaction}, "1 prompt(message compaction)"},

	"a local command between turns":   {events{prompt, ended, localCommand, printed, prompt}, "1 prompt(), local command(), 2 prompt()"},
	"a local command during the work": {events{prompt, call, localCommand, printed, message}, "1 prompt(call message), local command()"},

	"a record that is written late": {events{one, two, {Kind: replay.Message, Text: "Late.", Opener: "one"}}, "1 prompt(message), 2 prompt()"},
	"a result in the next turn":     {events{one, running("a"), two, result("a")}, "1 prompt(call), 2 prompt()"},
	"a result above its call":       {events{one, result("a"), running("a")}, "1 prompt(call)"},
	"a call's id that is used again": {
		events{one, running("a"), result("a"), running("a")}, "1 prompt(call call)",
	},

	"a rewind to a turn": {
		events{one, two, three, rewoundTo("one"), prompt}, "1 prompt(), rewound prompt(), rewound prompt(), 2 prompt()",
	},
	"a rewind to a rewound turn": {
		events{one, two, rewoundTo("one"), three, rewoundTo("two")}, "1 prompt(), 2 prompt(), rewound prompt()",
	},
	"a rewind to an unknown turn":    {events{one, two, rewoundTo("other")}, "1 prompt(), 2 prompt()"},
	"a rewind past the start":        {events{one, rewoundBy(5), two}, "rewound prompt(), 1 prompt()"},
	"a rewind counts no local turn":  {events{one, two, ended, localCommand, rewoundBy(1)}, "1 prompt(), rewound prompt(), rewound command()"},
	"a rewind that may be a resume":  {events{one, {Kind: replay.Rewind, Doubtful: true}, two}, "1? prompt(), 2 prompt()"},
	"an excerpt keeps its numbering": {events{skipping(4, 0), one, skipping(0, 2), two}, "5 prompt(), 8 prompt()"},
}

func skipping(before, between int) replay.Event {
	return replay.Event{Kind: replay.About, Facts: &replay.Facts{TurnsBefore: before, TurnsSkipped: between}}
}

func TestHowEventsAreGroupedIntoTurns(t *testing.T) {
	for name, c := range groupings {
		session := play(c.events)
		if got := turnsOf(session.Turns); got != c.turns {
			t.Errorf("%s: it is %q, want %q", name, got, c.turns)
		}
		counted := strings.Count(c.turns, "(") - strings.Count(c.turns, "local") - strings.Count(c.turns, "rewound")
		if session.Summary.Turns != counted {
			t.Errorf("%s: the header counts %d turns, want %d", name, session.Summary.Turns, counted)
		}
	}
}

// playOneByOne saves the builder and its turns after each event, as the cache does after an append.
func playOneByOne(t *testing.T, session events) ([]*replay.Turn, replay.Summary) {
	t.Helper()
	var turns []*replay.Turn
	builder := replay.NewBuilder(nil)
	for i := range session {
		var progress replay.Progress
		saved, _ := builder.MarshalMsg(nil)
		if _, err := progress.UnmarshalMsg(saved); err != nil {
			t.Fatal(err)
		}
		builder = replay.ResumeBuilder(progress, builder.Ledger, func(n int) *replay.Turn { return turns[n] })
		builder.Add(&session[i])
		for _, turn := range builder.Release() {
			if turn.N == len(turns) {
				turns = append(turns, turn)
			}
		}
	}
	return turns, builder.Summary
}

func TestTurnsAreTheSameAtEveryCut(t *testing.T) {
	for name, c := range groupings {
		whole := play(c.events)
		turns, summary := playOneByOne(t, c.events)
		if !reflect.DeepEqual(turns, whole.Turns) || !reflect.DeepEqual(summary, whole.Summary) {
			t.Errorf("%s: event by event it is %q with %+v, and at once %q with %+v", name, turnsOf(turns), summary, c.turns, whole.Summary)
		}
	}
}

func TestARewoundTurnKeepsItsTokensAndLosesItsEdits(t *testing.T) {
	spent := replay.Event{Kind: replay.Spent, ID: "m", Usage: &replay.Usage{Model: "m", Tokens: replay.Tokens{Input: 7, CacheRead: 3}}}
	session := play(events{one, edited(1)[0], spent, spent, rewoundBy(1), two})
	if len(session.Usage) != 1 || session.Usage[0].Tokens.Total() != 10 || session.Added != 0 {
		t.Errorf("it has added %d lines, and used %+v", session.Added, session.Usage)
	}
}

func TestTurnIDsAreUniqueAndFitInAURL(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, turn := range play(events{one, one, prompt, named("t3", prompt), named(`a/b"c`, prompt)}).Turns {
		if seen[turn.ID] || strings.ContainsAny(turn.ID, `/"`) {
			t.Errorf("turn %d has the id %q", turn.N, turn.ID)
		}
		seen[turn.ID] = true
	}
}

func TestWhatTitlesASession(t *testing.T) {
	titled := func(title string, rank replay.TitleRank) replay.Event {
		return replay.Event{Kind: replay.About, Facts: &replay.Facts{Title: title, TitleRank: rank}}
	}
	for want, session := range map[string]events{
		"The first prompt":         {typed("The first\nprompt"), message, prompt},
		"Not a local command":      {localCommand, printed, typed("Not a local command")},
		"/model":                   {localCommand, printed},
		"Not a slip":               {typed("fix th"), stopped, typed("Not a slip")},
		"Stopped late":             {typed("Stopped late"), call, stopped, prompt},
		"The newest of a rank":     {prompt, titled("Old", replay.TitleGenerated), titled("The newest of a rank", replay.TitleGenerated)},
		"What the user has chosen": {titled("What the user has chosen", replay.TitleChosen), prompt, titled("Later", replay.TitleGenerated)},
	} {
		if got := play(session).Title; got != want {
			t.Errorf("it is %q, want %q", got, want)
		}
	}
}
