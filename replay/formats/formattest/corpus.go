package formattest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store/disk"
)

// Corpus reads every session under the folder that TURNFOLD_CORPUS names.
func Corpus(t testing.TB, visit func(name string, transcript *replay.Transcript)) {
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
		transcripts, _ := disk.Load(t.Context(), path)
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
