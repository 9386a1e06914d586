package replay_test

import (
	"strings"
	"testing"
	"time"

	"turnfold/replay"
)

func TestHowTheFirstTurnEnds(t *testing.T) {
	blank := replay.Event{Kind: replay.Message, Text: " \n"}
	for name, c := range map[string]struct {
		events      events
		live, quiet replay.State
		// reason starts the text of a quiet turn that was cut off.
		reason string
	}{
		"stopped after an answer":   {events{prompt, message, stopped}, "interrupted", "interrupted", ""},
		"stopped at a question":     {events{prompt, question, stopped}, "interrupted", "interrupted", ""},
		"an error":                  {events{prompt, message, errored, ended}, "failed", "failed", ""},
		"an error that it got past": {events{prompt, errored, message, ended}, "answered", "answered", ""},

		"a local command":                  {events{localCommand, printed}, "local", "local", ""},
		"a shell command":                  {events{shell, printed}, "local", "local", ""},
		"a local command that is answered": {events{localCommand, message, ended}, "answered", "answered", ""},

		"an open question":             {events{prompt, question}, "waiting", "waiting", ""},
		"an open plan":                 {events{prompt, message, plan}, "waiting", "waiting", ""},
		"an open permission prompt":    {events{prompt, running("a"), permission("a")}, "waiting", "waiting", ""},
		"a permission that was given":  {events{prompt, running("a"), permission("a"), decision("a", false)}, "running", "cut_off", "No result"},
		"a question, and a later turn": {events{prompt, question, prompt}, "cut_off", "cut_off", "No result"},
		"a question, and a restart":    {events{prompt, question, restarted}, "cut_off", "cut_off", "No result"},

		"a message with no ending":          {events{prompt, message}, "running", "answered", ""},
		"an ending that text may follow":    {events{prompt, message, mayBeOver}, "running", "answered", ""},
		"such an ending, and a later turn":  {events{prompt, mayBeOver, prompt}, "empty", "empty", ""},
		"work after an ending":              {events{prompt, message, ended, running("a")}, "running", "cut_off", "No result"},
		"an open call after the message":    {events{prompt, message, running("a"), ended}, "cut_off", "cut_off", "No result"},
		"an open call before the message":   {events{prompt, running("a"), message, ended}, "answered", "answered", ""},
		"an earlier answer, and only calls": {events{prompt, message, sentBack, call, ended}, "answered", "answered", ""},
		"a local command during the work":   {events{prompt, call, localCommand, printed}, "running", "no_closing", ""},

		"a restart":                 {events{prompt, call, restarted}, "cut_off", "cut_off", "Cut off before"},
		"a restart after an answer": {events{prompt, message, restarted}, "answered", "answered", ""},
		"a restart after an ending": {events{prompt, call, ended, restarted}, "no_closing", "no_closing", ""},

		"it ends on a call":                   {events{prompt, message, call, ended}, "no_closing", "no_closing", ""},
		"it ends on an answered question":     {events{prompt, message, question, result("question"), ended}, "no_closing", "no_closing", ""},
		"thinking, status and blank text":     {events{prompt, thought, note, blank, ended}, "empty", "empty", ""},
		"a command that another turn follows": {events{typed("/review"), prompt}, "empty", "empty", ""},
		"a prompt that another turn follows":  {events{prompt, prompt}, "cut_off", "cut_off", "No reply"},
		"only a prompt":                       {events{prompt}, "running", "cut_off", "No reply"},
	} {
		turn := play(c.events).Turns[0]
		live, quiet := turn.LayOut(replay.Display{Live: true}), turn.LayOut(replay.Display{})
		if live.State != c.live || quiet.State != c.quiet {
			t.Errorf("%s: it is %s and then %s, want %s and then %s", name, live.State, quiet.State, c.live, c.quiet)
		}
		if !strings.HasPrefix(quiet.Reason, c.reason) || c.reason == "" && quiet.Reason != "" {
			t.Errorf("%s: the reason is %q, want %q", name, quiet.Reason, c.reason)
		}
		if turn.State(true) != live.State || turn.State(false) != quiet.State {
			t.Errorf("%s: a list says %s and then %s, which its page does not", name, turn.State(true), turn.State(false))
		}
	}
}

func TestTheClockAndTheAgentsOwnWord(t *testing.T) {
	const soon, late = 9 * time.Minute, 10 * time.Minute
	newest := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	working, asking := events{prompt, running("a")}, events{prompt, question}
	for name, c := range map[string]struct {
		events   events
		activity replay.Activity
		silence  time.Duration
		want     replay.State
	}{
		"within ten minutes":     {working, "", soon, "running"},
		"after ten minutes":      {working, "", late, "cut_off"},
		"busy with a long call":  {working, replay.Busy, late, "running"},
		"at a permission prompt": {working, replay.Blocked, late, "waiting"},
		"blocked once done":      {events{prompt, message, ended}, replay.Blocked, soon, "answered"},
		"idle":                   {working, replay.Idle, soon, "cut_off"},
		"idle at a question":     {asking, replay.Idle, soon, "waiting"},
		"on a lost machine":      {working, replay.Away, late, "out_of_reach"},
		"gone":                   {working, replay.Gone, soon, "cut_off"},
		"gone at a question":     {asking, replay.Gone, soon, "cut_off"},
	} {
		session, now := play(c.events), newest.Add(c.silence)
		session.UpdatedAt, session.Activity = newest.UnixMilli(), c.activity
		listed, shown := session.State(now), session.Turns[0].LayOut(session.Display(now, replay.Answers)).State
		if listed != c.want || shown != c.want {
			t.Errorf("%s: a list says %s and a page %s, want %s", name, listed, shown, c.want)
		}
	}
}

func TestASubagentKeepsItsSessionLiveAndFreezingDoesSoForGood(t *testing.T) {
	start := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	hourLater := start.Add(time.Hour)
	session := (&replay.Transcript{
		Head:      replay.Head{UpdatedAt: start.UnixMilli()},
		Events:    events{prompt, started("a", replay.ToolSubagent)},
		Subagents: []*replay.Transcript{{Head: replay.Head{UpdatedAt: hourLater.UnixMilli()}, Events: events{prompt}}},
	}).Play()
	if state := session.State(hourLater); state != replay.Running {
		t.Errorf("while its subagent works it is %s", state)
	}
	yearLater := start.AddDate(1, 0, 0)
	session.Freeze(hourLater)
	session.Freeze(yearLater)
	if own, inner := session.State(yearLater), session.Subagents[0].State(yearLater); own != replay.Running || inner != replay.Running {
		t.Errorf("a year after it was frozen it is %s, and its subagent %s", own, inner)
	}
}

func TestTheNoticeOnAnEmptyTurn(t *testing.T) {
	const (
		silent  = "The agent finished without producing any output."
		unknown = "/review isn't a command this agent recognizes"
		known   = "/review ran but produced no output."
	)
	review := typed("/review the diff")
	offered := replay.Event{Kind: replay.Commands, Names: []string{"/Review"}}
	withdrawn := replay.Event{Kind: replay.Commands, Join: replay.Replace, Names: []string{"init"}}
	refused := replay.Event{Kind: replay.Rejection, Text: "/review"}
	for name, c := range map[string]struct {
		events events
		want   string
	}{
		"no command":                   {events{prompt, ended}, silent},
		"never advertised":             {events{review, ended}, unknown},
		"advertised":                   {events{offered, review, ended}, known},
		"advertised during the turn":   {events{review, offered, ended}, known},
		"advertised only after it":     {events{review, ended, offered}, unknown},
		"no longer advertised":         {events{offered, withdrawn, review, ended}, unknown},
		"advertised, but refused":      {events{offered, review, refused}, unknown},
		"refused with no other record": {events{refused}, unknown},
		"recognised by the harness":    {events{{Kind: replay.Prompt, Text: "/review", Advertised: true}, ended}, known},
	} {
		turn := play(c.events).Turns[0]
		notice := turn.LayOut(replay.Display{Surface: replay.Main}).Notice
		if notice == nil {
			t.Errorf("%s: there is no notice", name)
			continue
		}
		text := notice.Command + notice.Advice
		if !strings.HasPrefix(text, c.want) || strings.Contains(text, "without the leading slash") == (c.want == silent) {
			t.Errorf("%s: the notice is %q, want %q", name, text, c.want)
		}
		for _, surface := range []replay.Surface{replay.Subagent, replay.Quick, replay.Config} {
			if turn.LayOut(replay.Display{Surface: surface}).Notice != nil {
				t.Errorf("%s: a %s chat shows the notice", name, surface)
			}
		}
	}
}
