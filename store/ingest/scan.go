package ingest

import (
	"context"
	"errors"
	"maps"
	"slices"

	"turnfold/store"
	"turnfold/store/archive"
)

// scan queues the files that have changed, and marks those that are gone.
func (ix *Indexer) scan(ctx context.Context) (*walk, error) {
	found := make(chan *walk, 1)
	go func() { found <- discover(ix.Roots, ix.Skip) }()
	err := ix.Cache.CatchUp(ctx)
	if err == nil {
		_, err = ix.reload(ctx)
	}
	ix.lookInProjects(ix.knownProjects(ctx))
	w := <-found
	for _, path := range ix.projectFiles {
		w.visit(path, true)
	}
	if err != nil {
		return w, err
	}
	present := make(map[string]bool, len(w.files))
	for _, f := range w.files {
		present[f.Path] = true
	}
	var missing []string
	for path := range ix.known {
		if !present[path] {
			missing = append(missing, path)
		}
	}
	ix.enqueueFiles(w.files)
	err = errors.Join(ix.markGone(ctx, missing), ix.checkSideFiles(ctx, ""))
	if progress := ix.Progress(); !progress.Scanned || len(ix.queue.jobs) > 0 || !slices.Equal(progress.Folders, w.problems) {
		ix.report(func(p *Progress) { p.Scanned, p.Folders = true, w.problems; ix.count(p) })
	}
	return w, err
}

// reload takes in what the cache knows, if that is more than this indexer has told it. It reports whether it was.
func (ix *Indexer) reload(ctx context.Context) (bool, error) {
	var files []store.File
	var backlog []archive.Version
	epoch, err := store.Get(ctx, ix.Cache, func(t *store.Tx) (epoch int64, err error) {
		if epoch, err = t.Epoch(); err != nil || ix.known != nil && epoch == ix.epoch {
			return epoch, err
		}
		if files, err = t.Files(); err != nil {
			return epoch, err
		}
		backlog, err = t.Backlog()
		return epoch, err
	})
	if err != nil || ix.known != nil && epoch == ix.epoch {
		return false, err
	}
	// A forgetting that was cut short is finished here.
	tainted, err := archive.Get(ctx, ix.Cache.Archive, archive.Tx.Tainted)
	if err != nil {
		return false, err
	}
	ix.passed.Clear()
	ix.epoch, ix.known = epoch, make(map[string]store.File, len(files))
	for _, version := range backlog {
		if path := version.Source.Path; version.Present() {
			ix.known[path] = store.File{Path: path, Size: -1}
		}
	}
	for _, f := range files {
		ix.known[f.Path] = f
	}
	maps.DeleteFunc(ix.known, func(path string, _ store.File) bool { return archive.MachineOf(path) != "" })
	ix.queue.add(slices.Concat(versionJobs(backlog, false), versionJobs(tainted, true)))
	return true, nil
}

func (ix *Indexer) enqueueFiles(files []store.File) {
	var jobs []job
	for _, f := range files {
		last, known := ix.known[f.Path]
		// Mending permissions changes neither size nor time, so such a file is tried each time.
		if last == f || known && last.Size < 0 && last.Modified == f.Modified && isUnreadable(Check(f.Path)) {
			continue
		}
		jobs = append(jobs, job{file: f, unseen: !known, modified: f.Modified, bytes: max(f.Size-last.Size, 0)})
	}
	ix.queue.add(jobs)
}

// checkSideFiles has a transcript read again if a file that its reader asked for, under one of the paths, has come or changed.
func (ix *Indexer) checkSideFiles(ctx context.Context, prefixes ...string) error {
	var jobs []job
	err := ix.Cache.Read(ctx, func(t *store.Tx) error {
		for _, prefix := range prefixes {
			sides, err := t.SideFilesFrom(prefix)
			if err != nil {
				return err
			}
			for _, side := range sides {
				if archive.MachineOf(side.Path) != "" {
					continue
				}
				if now := SideFileAt(side.Path); now.Size >= 0 && now != side.File {
					jobs = append(jobs, job{version: side.Version, again: true, modified: now.Modified, bytes: now.Size})
				}
			}
		}
		return nil
	})
	ix.queue.add(jobs)
	return err
}

func (ix *Indexer) markGone(ctx context.Context, paths []string) error {
	return saveGone(ctx, ix.Cache, slices.DeleteFunc(paths, func(path string) bool { return !Gone(path) }), ix.known)
}

func saveGone(ctx context.Context, cache *store.Cache, paths []string, known map[string]store.File) error {
	if len(paths) == 0 {
		return nil
	}
	err := cache.Write(ctx, func(b *store.Batch) error {
		for _, path := range paths {
			if err := b.SaveGone(path); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		delete(known, path)
	}
	return nil
}
