package reader_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"turnfold/replay/formats/reader"
)

func TestReadSideFileFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "real"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if direct, linked := reader.ReadSideFile(dir, "real"), reader.ReadSideFile(dir, "link"); direct != "text" || linked != "" {
		t.Errorf("read %q directly and %q through a link", direct, linked)
	}
}

func TestReadSideFileStaysInItsFolder(t *testing.T) {
	outside := t.TempDir()
	folder := filepath.Join(outside, "session")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(outside, "secret"), []byte("text"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(folder, "up")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"../secret", "up/secret", filepath.Join(outside, "secret")} {
		if text := reader.ReadSideFile(folder, name); text != "" {
			t.Errorf("read %q through %s", text, name)
		}
	}
}
