package formats_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"turnfold/replay/formats"
	"turnfold/replay/formats/formattest"
	"turnfold/store/disk"
)

func TestPropertiesOnCorpus(t *testing.T) {
	root := os.Getenv("TURNFOLD_CORPUS")
	if root == "" {
		t.Skip("set TURNFOLD_CORPUS to a folder of transcripts to check the turn properties on each")
	}
	checked := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !formats.Candidate(path) {
			return err
		}
		checked++
		t.Run(strings.TrimPrefix(path, root), func(t *testing.T) {
			t.Parallel()
			if _, err := disk.Load(t.Context(), path); errors.Is(err, formats.ErrNotTranscript) || errors.Is(err, formats.ErrEmpty) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			formattest.CheckProperties(t, path)
		})
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("found %d transcripts in %s: %v", checked, root, err)
	}
}
