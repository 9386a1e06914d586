package ingest

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"

	"turnfold/replay/formats"
	"turnfold/store"
)

// Found is what a look at some paths has shown.
type Found struct {
	// Paths were looked at, and Missing are those of them that may be gone. For a scan, both have the empty path that starts all others.
	Paths, Missing []string
	Files          []store.File
	IsScan         bool
	Problems       []store.Problem
}

// changes looks at what the watcher has seen under the roots. Rescan says that only a walk of everything will do.
func (w *watcher) changes(roots []string, skip string) (found Found, rescan bool) {
	found.Paths, rescan = w.take()
	var folders []string
	for _, path := range found.Paths {
		if !slices.ContainsFunc(roots, func(root string) bool { return Within(path, root) }) || Within(path, skip) {
			continue
		}
		switch info, err := os.Lstat(path); {
		case err != nil:
			found.Missing = append(found.Missing, path)
			w.unwatch(path)
		// Only a walk of everything can tell whether a link leads to what is known already.
		case info.Mode()&fs.ModeSymlink != 0:
			rescan = true
		case info.IsDir():
			if formats.WorthEntering(path) {
				folders = append(folders, path)
				w.unwatch(path)
			}
		case formats.Candidate(path) || slices.Contains(roots, path):
			found.Files = append(found.Files, fileAt(path, info))
		}
	}
	// Files may come between looking and watching, so look again afterwards.
	w.watch(discover(folders, skip).folders, nil)
	inFolders := discover(folders, skip)
	found.Files = append(found.Files, inFolders.files...)
	w.watch(inFolders.folders, found.Files)
	return found, rescan || len(inFolders.links) > 0
}

// untilRescan is the wait after a scan that began at start.
func untilRescan(start time.Time) time.Duration {
	return min(max(minRescan, rescanShare*time.Since(start)), maxRescan)
}

// Watch tells of the files under some roots as an Indexer would find them, until ctx ends. It reads none.
func Watch(ctx context.Context, roots func() []string, skip string, tell func(Found)) {
	w := newWatcher()
	defer w.close()
	// Files may come between looking and watching, so the first scan follows the watches.
	current := roots()
	w.watchOnly(discover(current, skip), current)
	rescan := time.NewTimer(0)
	defer rescan.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rescan.C:
			start := time.Now()
			current = roots()
			walked := discover(current, skip)
			w.watchOnly(walked, current)
			rescan.Reset(untilRescan(start))
			tell(Found{Paths: []string{""}, Missing: []string{""}, Files: walked.files, IsScan: true, Problems: walked.problems})
		case <-w.signal:
			time.Sleep(BurstDelay)
			found, all := w.changes(current, skip)
			if tell(found); all {
				rescan.Reset(0)
			}
		}
	}
}
