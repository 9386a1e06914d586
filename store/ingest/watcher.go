package ingest

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"turnfold/store"
	"turnfold/store/disk"
)

// watchBudget is how many folders a system's kernel is asked to watch. All else is polled.
//
// Only Linux's watches are harmless. On macOS and the BSDs, watching a folder opens every file in it, keys included.
// On Windows it takes 64 KB, keeps the folders above from being renamed, and can miss writes to a file that stays open.
func watchBudget(system string) int {
	if system == "linux" {
		return 4000
	}
	return 0
}

// watcher gathers changed paths, from the kernel for the folders that changed last and from a poller for the rest.
type watcher struct {
	// kernel is nil if there is no budget.
	kernel  *fsnotify.Watcher
	budget  int
	watched map[string]bool
	poller  *poller
	signal  chan struct{}

	mutex      sync.Mutex
	changed    map[string]bool
	overflowed bool
}

func newWatcher() *watcher { return newWatcherWithin(watchBudget(runtime.GOOS)) }

func newWatcherWithin(budget int) *watcher {
	w := &watcher{watched: map[string]bool{}, signal: make(chan struct{}, 1), changed: map[string]bool{}}
	w.poller = startPoller(func(path string) { w.note(path, false) })
	if budget == 0 {
		return w
	}
	if kernel, err := fsnotify.NewWatcher(); err == nil {
		w.kernel, w.budget = kernel, budget
		go w.gather()
	}
	return w
}

func (w *watcher) gather() {
	for open := true; open; {
		var event fsnotify.Event
		var err error
		select {
		case event, open = <-w.kernel.Events:
		case err, open = <-w.kernel.Errors:
		}
		// Reading a database can set its journal's owner, and must not cause another read.
		if event.Op != fsnotify.Chmod {
			w.note(event.Name, err != nil)
		}
	}
}

func (w *watcher) note(path string, overflowed bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if path != "" {
		w.changed[strings.TrimSuffix(path, disk.JournalSuffix)] = true
	}
	w.overflowed = w.overflowed || overflowed
	select {
	case w.signal <- struct{}{}:
	default:
	}
}

func (w *watcher) take() (paths []string, overflowed bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	paths, overflowed = slices.Collect(maps.Keys(w.changed)), w.overflowed
	clear(w.changed)
	w.overflowed = false
	return paths, overflowed
}

// watch adds what has just appeared.
func (w *watcher) watch(folders []folder, files []store.File) {
	w.poller.add(w.offerToKernel(folders, files))
}

// watchOnly watches what a walk of the roots has found, and those roots that are not there yet.
func (w *watcher) watchOnly(found *walk, roots []string) {
	// A named file changes in the folder above it, and a missing root appears there.
	var parents []folder
	var missing []store.File
	for _, root := range roots {
		info, err := os.Stat(root)
		if err != nil {
			missing = append(missing, absentFile(root))
		}
		if err != nil || !info.IsDir() {
			parents = append(parents, folder{path: filepath.Dir(root), newest: time.Now().UnixNano()})
		}
	}
	folders := slices.Concat(parents, found.folders)
	slices.SortStableFunc(folders, func(a, b folder) int { return cmp.Compare(b.newest, a.newest) })
	w.moveKernelWatches(folders[:min(len(folders), w.budget)])
	w.poller.replace(w.offerToKernel(found.folders, slices.Concat(found.files, missing)))
}

func (w *watcher) moveKernelWatches(folders []folder) {
	wanted := map[string]bool{}
	for _, f := range folders {
		wanted[f.path] = true
	}
	w.dropKernelWatches(func(path string) bool { return !wanted[path] })
	for _, f := range folders {
		w.askKernel(f.path)
	}
}

// offerToKernel returns what the kernel does not watch.
func (w *watcher) offerToKernel(folders []folder, files []store.File) (rest []*polled) {
	for _, f := range folders {
		if !w.askKernel(f.path) {
			rest = append(rest, polledFolder(f))
		}
	}
	for _, f := range files {
		if !w.watched[filepath.Dir(f.Path)] {
			rest = append(rest, polledFile(f))
		}
	}
	return rest
}

func (w *watcher) askKernel(path string) (watched bool) {
	if !w.watched[path] && len(w.watched) < w.budget && w.kernel.Add(path) == nil {
		w.watched[path] = true
	}
	return w.watched[path]
}

// unwatch drops the watches under a path that is gone or new. Those of a folder that
// has moved would go on reporting its old name.
func (w *watcher) unwatch(gone string) {
	w.dropKernelWatches(func(path string) bool { return Within(path, gone) })
}

// dropKernelWatches also forgets those that the kernel has ended, as it does when a folder is deleted.
func (w *watcher) dropKernelWatches(unwanted func(path string) bool) {
	if w.kernel == nil {
		return
	}
	clear(w.watched)
	for _, path := range w.kernel.WatchList() {
		if unwanted(path) {
			_ = w.kernel.Remove(path)
		} else {
			w.watched[path] = true
		}
	}
}

func (w *watcher) close() {
	w.poller.stop()
	if w.kernel != nil {
		_ = w.kernel.Close()
	}
}
