package ingest

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"
)

const (
	// Rescans find what watching misses. They take at most 1/rescanShare of the time.
	minRescan   = 5 * time.Second
	maxRescan   = 2 * time.Minute
	rescanShare = 400
	// BurstDelay lets a burst of writes be read together.
	BurstDelay = 10 * time.Millisecond
)

// Run keeps the store up to date until ctx ends. A failure to write shows in
// Progress, and is tried again at the next rescan.
func (ix *Indexer) Run(ctx context.Context) {
	w := newWatcher()
	defer w.close()
	rescan := time.NewTimer(0)
	defer rescan.Stop()
	ready := make(chan struct{})
	close(ready)
	var work <-chan struct{}
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-rescan.C:
			start := time.Now()
			err = ix.scanAndWatch(ctx, w)
			rescan.Reset(untilRescan(start))
		case <-w.signal:
			if work == nil {
				time.Sleep(BurstDelay)
			}
			err = ix.queueChanges(ctx, w)
		case <-ix.poke():
			if roots := ix.reporter.roots.Swap(nil); roots != nil {
				ix.Roots = *roots
				rescan.Reset(0)
			}
		case <-work:
			// Changes that came meanwhile go ahead of the backlog.
			var more bool
			if err = ix.queueChanges(ctx, w); err == nil {
				more, err = ix.step(ctx)
			}
			if !more {
				if work = nil; ix.foundInNewProjects(ctx) {
					rescan.Reset(0)
				}
			}
			ix.noteFailure(ctx, err)
			continue
		}
		if work = ready; err != nil {
			work = nil
			ix.noteFailure(ctx, err)
		}
	}
}

func (ix *Indexer) scanAndWatch(ctx context.Context, w *watcher) error {
	found, err := ix.scan(ctx)
	w.watchOnly(found, ix.watched())
	return err
}

// SetRoots makes Run read these from now on.
func (ix *Indexer) SetRoots(roots []string) {
	ix.reporter.roots.Store(&roots)
	ix.Poke()
}

// Poke makes Run index what another part of the program has written.
func (ix *Indexer) Poke() {
	select {
	case ix.poke() <- struct{}{}:
	default:
	}
}

func (ix *Indexer) poke() chan struct{} {
	ix.reporter.Lock()
	defer ix.reporter.Unlock()
	if ix.reporter.poked == nil {
		ix.reporter.poked = make(chan struct{}, 1)
	}
	return ix.reporter.poked
}

func (ix *Indexer) noteFailure(ctx context.Context, err error) {
	failure := ""
	if err != nil && ctx.Err() == nil {
		failure = err.Error()
	}
	if failure != ix.Progress().Failure {
		ix.report(func(p *Progress) { p.Failure = failure })
	}
}

// queueChanges queues the changes that the watcher has seen.
func (ix *Indexer) queueChanges(ctx context.Context, w *watcher) error {
	found, rescan := w.changes(ix.watched(), ix.Skip)
	switch {
	case len(found.Paths) == 0 && !rescan:
		return nil
	case rescan || ix.known == nil:
		return ix.scanAndWatch(ctx, w)
	}
	var missing []string
	for _, path := range found.Missing {
		missing = append(missing, ix.knownWithin(path)...)
	}
	ix.enqueueFiles(found.Files)
	return errors.Join(ix.markGone(ctx, missing), ix.checkSideFiles(ctx, found.Paths...))
}

func (ix *Indexer) knownWithin(path string) []string {
	if _, known := ix.known[path]; known {
		return []string{path}
	}
	var paths []string
	for known := range ix.known {
		if Within(known, path) {
			paths = append(paths, known)
		}
	}
	return paths
}

// Within says whether a path is a root or under it.
func Within(path, root string) bool {
	rest, found := strings.CutPrefix(path, strings.TrimSuffix(root, string(filepath.Separator)))
	return found && root != "" && (rest == "" || rest[0] == filepath.Separator)
}
