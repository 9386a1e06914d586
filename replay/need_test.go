package replay_test

import (
	"testing"
	"time"

	"turnfold/replay"
)

func TestWhatASessionNeeds(t *testing.T) {
	const week = 7 * 24 * time.Hour
	asks := replay.Event{Kind: replay.Message, Text: "Which database should I use?"}
	newest := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		steps    events
		activity replay.Activity
		silence  time.Duration
		want     replay.Need
	}{
		"an answer":                    {events{message, ended}, "", 0, ""},
		"a question":                   {events{running("a"), question}, "", week, replay.NeedsAnswer},
		"a question of over a week":    {events{question}, "", week + time.Second, ""},
		"a question of an ended agent": {events{question}, replay.Gone, 0, ""},
		"a plan":                       {events{plan}, "", 0, replay.NeedsVerdict},
		"a permission prompt":          {events{running("a"), permission("a")}, "", 0, replay.NeedsPermission},
		"an agent that is blocked":     {events{running("a")}, replay.Blocked, 0, replay.NeedsPermission},
		"a closing message that asks":  {events{asks, ended}, "", 0, replay.NeedsDecision},
		"an error":                     {events{errored}, "", 0, replay.NeedsRetry},
		"a call that has just begun":   {events{running("a")}, "", time.Minute, ""},
		"a call with no result":        {events{running("a")}, "", 3 * time.Minute, replay.MayNeedApproval},
		"a long call of a busy agent":  {events{running("a")}, replay.Busy, time.Hour, ""},
		"a subagent at work":           {events{started("a", replay.ToolSubagent)}, "", time.Hour, ""},
	} {
		session := play(append(events{prompt}, c.steps...))
		latest, err := replay.LatestOf(session.Turns[0], session.Events.Pick)
		if err != nil {
			t.Fatal(err)
		}
		session.Latest, session.UpdatedAt, session.Activity = latest, newest.UnixMilli(), c.activity
		if got := session.Need(newest.Add(c.silence)); got != c.want {
			t.Errorf("%s: it needs %q, want %q", name, got, c.want)
		}
	}
}
