package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"turnfold/store/disk"
)

func TestSideFileFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "real"), []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	if direct, linked := sideText(dir, "real"), sideText(dir, "link"); direct != "text" || linked != "" {
		t.Errorf("read %q directly and %q through a link", direct, linked)
	}
}

func TestSideFileStaysInItsFolder(t *testing.T) {
	outside := t.TempDir()
	folder := filepath.Join(outside, "session")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(filepath.Join(outside, "secret"), []byte("text"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(folder, "up")); err != nil {
		t.Skip(err)
	}
	for _, name := range []string{"../secret", "up/secret", filepath.Join(outside, "secret")} {
		if text := sideText(folder, name); text != "" {
			t.Errorf("read %q through %s", text, name)
		}
	}
}

func sideText(folder, name string) string {
	content, _ := disk.SideFile(folder, name)
	return string(content)
}
