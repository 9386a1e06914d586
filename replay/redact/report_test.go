package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
)

func mustPrepare(t *testing.T, transcript *replay.Transcript, s excerpt.Selection, o redact.Options) *prepared {
	t.Helper()
	result, err := prepare(t.Context(), transcript, s, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func described(findings []redact.Finding) (lines []string) {
	for _, f := range findings {
		before, after := f.Context()
		lines = append(lines, fmt.Sprintf("%s, %s%s #%d, %d×: %s«%s»%s", f.Kind, f.Turn().Subagent,
			f.Turn().ID, f.Turn().Number, f.Count, before, f.Text, after))
	}
	return lines
}

func TestFindingsHaveTheirContextAndCanBeShown(t *testing.T) {
	transcript := session(
		replay.Event{Kind: replay.Prompt, ID: "one", Text: "Go"},
		replay.Event{Kind: replay.Prompt, ID: "two", Text: "Now:\nDB_PASSWORD=tulip4821 API_TOKEN=Zq8hT2vLp0wXk3 in /home/ana/app\nGo."},
		replay.Event{Kind: replay.Call, ID: "c"},
		replay.Event{Kind: replay.Result, ID: "c", Text: "tulip4821 works", Outcome: &replay.Outcome{Subagent: "helper"}},
	)
	subagent := session(replay.Event{Kind: replay.Prompt, ID: "-brief", Text: "pw: poppy7733"})
	subagent.ID, transcript.Subagents = "helper", []*replay.Transcript{subagent}
	result := mustPrepare(t, transcript, excerpt.Selection{Turns: excerpt.Range{First: 2}, Content: excerpt.All}, redact.Options{})
	want := []string{
		"Password, two #2, 2×: DB_PASSWORD=«tulip4821» API_TOKEN=[REDACTED] in ~/app",
		"Key or token, two #2, 1×: DB_PASSWORD=[REDACTED] API_TOKEN=«Zq8hT2vLp0wXk3» in ~/app",
		"Password, helper-brief #1, 1×: pw: «poppy7733»",
		"Home folder, two #2, 1×: DB_PASSWORD=[REDACTED] API_TOKEN=[REDACTED] in «~»/app",
	}
	if diff := cmp.Diff(want, described(result.Findings)); diff != "" {
		t.Fatal(diff)
	}

	again := mustPrepare(t, transcript, whole, redact.Options{Show: []string{result.Findings[0].ID(), result.Findings[3].ID()}})
	out := encoded(t, again.Snapshot)
	if strings.Count(out, "tulip4821") != 2 || strings.Contains(out, "Zq8h") ||
		strings.Contains(out, "ana") || redact.CountSecrets(again.Findings) != 2 {
		t.Errorf("got %s with %v", out, described(again.Findings))
	}
	if shown := again.Findings[1]; !shown.Shown || shown.ID() != result.Findings[0].ID() || shown.Count != 2 {
		t.Errorf("the shown finding is %+v", shown)
	}
}

func TestWhatMayBePrivateIsListedAndCanBeHidden(t *testing.T) {
	text := "/home/annika/app\nannika\nbo.li@globex.io\ndb1.prod.internal\n10.2.3.4\nPASSWORD=invoice\nthe invoice\n" +
		"git@github.com:a/b, react@18.2.0, 127.0.0.1, 8.8.8.8, .env.local, v10.2.3, logo@2x.png"
	transcript := session(replay.Event{Kind: replay.Prompt, ID: "p", Text: text})
	result := mustPrepare(t, transcript, whole, redact.Options{})
	want := []string{
		"Login name, p #1, 1×: «annika»", "E-mail address, p #1, 1×: «bo.li@globex.io»", "Internal host, p #1, 1×: «db1.prod.internal»",
		"Internal address, p #1, 1×: «10.2.3.4»", "Word that is also a password, p #1, 1×: the «invoice»",
	}
	if diff := cmp.Diff(want, described(result.Private)); diff != "" {
		t.Fatal(diff)
	}
	var o redact.Options
	for _, f := range result.Private {
		o.Hide = append(o.Hide, f.Text)
	}
	if result = mustPrepare(t, transcript, whole, o); len(result.Private)+len(result.Unmatched) > 0 {
		t.Errorf("%v is still listed, and %v matched nothing", described(result.Private), result.Unmatched)
	}
}

func TestWordsThatMatchNothingAreNamed(t *testing.T) {
	transcript := session(replay.Event{Kind: replay.Prompt, Text: "Globex in /home/ana/app"})
	result := mustPrepare(t, transcript, whole, redact.Options{Hide: []string{"globex", "GLOBEX", "Glbex", "ana", "Glbex"}})
	if diff := cmp.Diff([]string{"Glbex"}, result.Unmatched); diff != "" {
		t.Error(diff)
	}
}
