package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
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
