package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "chat.md")
	for _, c := range []struct {
		text    string
		failure error
		want    string
	}{{"half", context.Canceled, ""}, {"first", nil, "first"}, {"half", context.Canceled, "first"}, {"next", nil, "next"}} {
		err := writeWhole(path, func(w io.Writer) error {
			_, err := io.WriteString(w, c.text)
			return errors.Join(err, c.failure)
		})
		content, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, c.failure) || string(content) != c.want || len(files) != min(len(c.want), 1) {
			t.Errorf("%+v: got %q, the error %v and the files %v", c, content, err, files)
		}
	}
}

func TestAFileThatIsBeingWrittenHasNoNameForAKillToLeave(t *testing.T) {
	dir := t.TempDir()
	probe, err := createNameless(dir)
	if err != nil {
		t.Skip("this file system has no nameless files")
	}
	defer probe.Close()
	err = writeWhole(filepath.Join(dir, "chat.md"), func(io.Writer) error {
		files, err := os.ReadDir(dir)
		if len(files) > 0 {
			t.Errorf("the folder holds %v", files)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheNextExportRemovesWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	ages := map[string]time.Duration{".turnfold-killed.partial": time.Hour, ".turnfold-running.partial": 0, "other.partial": time.Hour}
	for name, age := range ages {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	if err := writeWhole(filepath.Join(dir, "chat.md"), func(io.Writer) error { return nil }); err != nil {
		t.Fatal(err)
	}
	for name := range ages {
		if _, err := os.Stat(filepath.Join(dir, name)); (err != nil) != (name == ".turnfold-killed.partial") {
			t.Errorf("looking for %s: %v", name, err)
		}
	}
}
