package ingest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// watched is a watcher on a scratch folder. There are no rescans, and its poller looks only when told to.
type watched struct {
	*watcher
	t     *testing.T
	dir   string
	roots []string
}

func newWatched(t *testing.T, budget int, roots ...string) *watched {
	w := &watched{watcher: newWatcherWithin(budget), t: t, dir: Real(t.TempDir())}
	t.Cleanup(w.close)
	w.poller.stop()
	for _, root := range roots {
		w.roots = append(w.roots, w.path(root))
	}
	return w
}

func (w *watched) path(name string) string { return filepath.Join(w.dir, name) }

func (w *watched) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) append(name string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	file, err := os.OpenFile(w.path(name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	w.must(err)
	_, err = file.WriteString("{}\n")
	w.must(err)
	w.must(file.Close())
}

func (w *watched) scan() { w.watchOnly(discover(w.roots, ""), w.roots) }

// sees returns how long a poller would have taken to find that a file has changed or gone.
func (w *watched) sees(name string) (took time.Duration) {
	w.t.Helper()
	for took < time.Minute {
		took += busyPoll
		for _, path := range w.poller.look(busyPoll) {
			w.note(path, false)
		}
		if w.kernel != nil {
			time.Sleep(BurstDelay)
		}
		found, _ := w.changes(w.roots, "")
		paths := found.Missing
		for _, file := range found.Files {
			paths = append(paths, file.Path)
		}
		if slices.Contains(paths, w.path(name)) {
			return took
		}
	}
	w.t.Fatalf("the change to %s was not seen", name)
	return took
}

func TestEveryChangeIsSeenWhateverTheKernelWatches(t *testing.T) {
	t.Parallel()
	for _, budget := range []int{watchBudget("linux"), 2, watchBudget("darwin")} {
		t.Run(fmt.Sprint(budget), func(t *testing.T) {
			w := newWatched(t, budget, "root", "agent/named.db", "not/yet/sessions")
			w.append("root/a/s.jsonl")
			w.must(os.Mkdir(w.path("agent"), 0o700))
			w.append("agent/named.db")
			w.scan()
			// Each comes twice, since a file that was found must then be watched.
			for _, name := range []string{"root/a/s.jsonl", "root/a/t.jsonl", "root/b/deep/u.jsonl", "agent/named.db", "not/yet/sessions/v.jsonl"} {
				for range 2 {
					w.append(name)
					w.sees(name)
				}
			}
			w.append("agent/named.db-wal")
			w.sees("agent/named.db")
			w.must(os.Rename(w.path("root/b"), w.path("root/moved")))
			w.sees("root/moved/deep/u.jsonl")
			w.append("root/moved/deep/u.jsonl")
			w.sees("root/moved/deep/u.jsonl")
			w.must(os.Remove(w.path("root/a/t.jsonl")))
			w.sees("root/a/t.jsonl")
			w.must(os.RemoveAll(w.path("root/a")))
			for range 2 {
				w.append("root/a/again.jsonl")
				w.sees("root/a/again.jsonl")
			}
		})
	}
}

func TestPollingKeepsUpWithAFolderOfThousands(t *testing.T) {
	t.Parallel()
	w := newWatched(t, watchBudget("darwin"), "root")
	w.append("root/old.jsonl")
	w.must(os.Chtimes(w.path("root/old.jsonl"), time.Time{}, time.Now().Add(-time.Hour)))
	for i := range 4000 {
		w.append(fmt.Sprintf("root/%04d.jsonl", i))
	}
	w.append("root/running.jsonl")
	w.must(os.Chtimes(w.path("root/running.jsonl"), time.Time{}, time.Now().Add(time.Second)))
	w.scan()
	for _, step := range []struct {
		name   string
		within time.Duration
	}{
		{"root/running.jsonl", busyPoll}, {"root/new.jsonl", busyPoll}, {"root/new.jsonl", busyPoll},
		{"root/old.jsonl", 9 * time.Second}, {"root/old.jsonl", busyPoll},
	} {
		w.append(step.name)
		if took := w.sees(step.name); took > step.within {
			t.Errorf("%s was seen after %v, want %v at most", step.name, took, step.within)
		}
		w.scan()
		// An old folder is not listed again at every look.
		w.must(os.Chtimes(w.path("root"), time.Time{}, time.Now().Add(-time.Minute)))
	}
}

func TestOtherSystemsWatchWithoutOpeningFiles(t *testing.T) {
	t.Parallel()
	for _, system := range []string{"darwin", "freebsd", "windows"} {
		w := newWatched(t, watchBudget(system), "agent/index.jsonl", "agent/sessions")
		if w.kernel != nil {
			t.Errorf("%s's kernel is asked to watch", system)
		}
		w.append("agent/auth.json")
		w.append("agent/index.jsonl")
		opens, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		w.must(err)
		defer unix.Close(opens)
		_, err = unix.InotifyAddWatch(opens, w.path("agent"), unix.IN_OPEN)
		w.must(err)
		w.scan()
		for _, name := range []string{"agent/index.jsonl", "agent/sessions/s.jsonl"} {
			w.append(name)
			w.sees(name)
		}
		opened := make([]byte, 1<<16)
		_, err = unix.Read(opens, opened)
		w.must(err)
		if !bytes.Contains(opened, []byte("index.jsonl")) || bytes.Contains(opened, []byte("auth.json")) {
			t.Errorf("on %s, the files opened were %q", system, bytes.ReplaceAll(opened, []byte{0}, nil))
		}
	}
}
