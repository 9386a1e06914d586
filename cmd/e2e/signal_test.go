//go:build unix

package e2e

import (
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

func TestSignalMidIndexStopsCleanly(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.writeArchive(scaled(200))
	s := w.spawn(os.Interrupt)
	s.stop()
	lacks(t, s.errs.String(), "turnfold:", "level=")
	logs, _ := filepath.Glob(filepath.Join(w.data, "*-wal"))
	equal(t, "write-ahead logs left", logs, nil)
	w.checkSameAsClean()
}

func TestDemoLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, sent := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(sent.String(), func(t *testing.T) {
			if sent == syscall.SIGHUP && signal.Ignored(sent) {
				t.Skip("the tests run under nohup")
			}
			w := newWorld(t)
			w.env["TMPDIR"] = t.TempDir()
			left := func() []string {
				names, _ := filepath.Glob(filepath.Join(w.env["TMPDIR"], "*"))
				data, _ := filepath.Glob(w.data)
				return append(names, data...)
			}
			s := w.spawn(sent, "--demo")
			equal(t, "folders while it runs", len(left()), 1)
			s.stop()
			equal(t, "folders afterwards", left(), nil)
		})
	}
}
