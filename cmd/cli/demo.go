package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"turnfold/replay/formats/sample"
)

func demoTranscripts(dir string) string { return filepath.Join(dir, "transcripts") }

// startDemo makes a temporary folder of sample sessions, and moves the data folder into it.
func (a *app) startDemo(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp("", "turnfold-demo")
	if err != nil {
		return "", err
	}
	a.dataDir = filepath.Join(dir, "data")
	running, err := sample.Demo(demoTranscripts(dir), a.now())
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	go func() {
		// Signs of life keep the running session from going quiet.
		for {
			select {
			case <-ctx.Done():
				return
			case running.At = <-time.After(time.Minute):
				_ = running.Record("progress", nil).Flush(demoTranscripts(dir))
			}
		}
	}()
	return dir, nil
}
