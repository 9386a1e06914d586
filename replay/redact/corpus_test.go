package redact_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/formats/formattest"
	"turnfold/replay/redact"
)

var whole = excerpt.Everything

// With -v, it lists what was hidden.
func TestCorpus(t *testing.T) {
	formattest.Corpus(t, func(name string, transcript *replay.Transcript) {
		snapshot, findings := mustSnapshot(t, transcript, whole, redact.Options{})
		original, redacted := transcript.Play(), snapshot.Play()
		if diff := cmp.Diff(states(original), states(redacted)); diff != "" {
			t.Errorf("redaction changed the turns of %s:\n%s", name, diff)
		}
		for _, finding := range findings {
			if finding.Kind != redact.HomeKind {
				before, after := finding.Context()
				t.Logf("%s: %s: %q", name, finding.Kind, before+"«"+finding.Text+"»"+after)
			}
		}
	})
}

func BenchmarkSnapshotOfCorpus(b *testing.B) {
	var transcripts []*replay.Transcript
	formattest.Corpus(b, func(_ string, transcript *replay.Transcript) { transcripts = append(transcripts, transcript) })
	size := 0
	for _, transcript := range transcripts {
		size += len(encoded(b, transcript))
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, transcript := range transcripts {
			mustSnapshot(b, transcript, whole, redact.Options{})
		}
	}
}

func mustSnapshot(t testing.TB, transcript *replay.Transcript, s excerpt.Selection,
	o redact.Options) (*replay.Transcript, []redact.Finding) {
	t.Helper()
	result, err := prepare(t.Context(), transcript, s, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Snapshot, result.Findings
}

func states(played *replay.Played) (lines []string) {
	for _, turn := range played.Turns {
		reading := turn.LayOut(replay.Display{Surface: played.Surface})
		lines = append(lines, fmt.Sprint(turn.ID, reading.State, reading.Abandoned, len(reading.Rows)))
	}
	return lines
}

var levels = []excerpt.Content{excerpt.Messages, excerpt.Work, excerpt.All}

func session(events ...replay.Event) *replay.Transcript {
	return &replay.Transcript{Head: replay.Head{ID: "s", Agent: "test", Surface: replay.Main}, Events: events}
}

func encoded(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
