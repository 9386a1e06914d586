package redact_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/redact"
)

var whole = redact.Selection{Content: redact.All, KeepRewound: true}

// corpus reads every session under the folder that TURNFOLD_CORPUS names.
func corpus(t testing.TB, visit func(name string, transcript *replay.Transcript)) {
	t.Helper()
	root := os.Getenv("TURNFOLD_CORPUS")
	if root == "" {
		t.Skip("set TURNFOLD_CORPUS to a folder of transcripts")
	}
	sessions := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !formats.Candidate(path) {
			return err
		}
		// Files that do not load are for the readers' tests.
		transcripts, _ := formats.Load(t.Context(), path)
		for _, transcript := range transcripts {
			sessions++
			visit(strings.TrimPrefix(path, root), transcript)
		}
		return nil
	})
	if err != nil || sessions == 0 {
		t.Fatalf("found %d sessions in %s: %v", sessions, root, err)
	}
	t.Logf("%d sessions", sessions)
}

// With -v, it lists what was hidden.
func TestCorpus(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	corpus(t, func(name string, transcript *replay.Transcript) {
		if checkSelections(t, transcript, random); t.Failed() {
			t.Fatal(name)
		}
		snapshot, findings := mustSnapshot(t, transcript, whole, redact.Options{})
		original, redacted := transcript.Play(), snapshot.Play()
		if diff := cmp.Diff(outline(original, original.Turns), outline(redacted, redacted.Turns)); diff != "" {
			t.Errorf("redaction changed the turns of %s:\n%s", name, diff)
		}
		for _, finding := range findings {
			t.Logf("%s: %+v", name, finding)
		}
	})
}

func BenchmarkSnapshotOfCorpus(b *testing.B) {
	var transcripts []*replay.Transcript
	corpus(b, func(_ string, transcript *replay.Transcript) { transcripts = append(transcripts, transcript) })
	for b.Loop() {
		for _, transcript := range transcripts {
			mustSnapshot(b, transcript, whole, redact.Options{})
		}
	}
}

func mustSnapshot(t testing.TB, transcript *replay.Transcript, s redact.Selection, o redact.Options) (*replay.Transcript, []redact.Finding) {
	t.Helper()
	snapshot, findings, err := redact.Snapshot(t.Context(), transcript, s, o)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot, findings
}
