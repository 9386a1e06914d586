// Package ingest finds transcripts and watches them. It copies each into the archive, and derives the cache from those very bytes.
package ingest

import (
	"context"
	"sync"

	"turnfold/store"
	"turnfold/store/search"
)

// Indexer keeps a cache and its archive up to date with the transcripts under its roots.
// Only one of Once and Run may be under way. Its other methods can be called at any time.
type Indexer struct {
	Cache  *store.Cache
	Search *search.Index
	Roots  []string
	// InProjects, if set, lists the transcripts that are kept in the given projects. They are read as roots are.
	InProjects func(projects []string) []string
	// Skip is a folder that is never read: the data folder.
	Skip string
	// OnProgress, if set, is called after each batch.
	OnProgress func(Progress)

	// known is each file as it was last read, and epoch the cache's when that was loaded.
	known map[string]store.File
	epoch int64
	queue queue
	// passed has a map of passedChat for the path of each database. What is forgotten may change with the epoch.
	passed sync.Map
	// projects are those that were looked in last, and projectFiles what was found.
	projects, projectFiles []string
	// workers is how many jobs run at once, if that is more than there are cores.
	workers int

	reporter reporter
	glances  glances
}

// Once reads what has changed and makes it searchable.
func (ix *Indexer) Once(ctx context.Context) error {
	if _, err := ix.scan(ctx); err != nil {
		return err
	}
	for {
		more, err := ix.step(ctx)
		if err == nil && !more && ix.foundInNewProjects(ctx) {
			more = true
			_, err = ix.scan(ctx)
		}
		if err != nil || !more {
			return err
		}
	}
}

// Archive is Once without the search index.
func (ix *Indexer) Archive(ctx context.Context) error {
	if _, err := ix.scan(ctx); err != nil {
		return err
	}
	for len(ix.queue.jobs) > 0 {
		if _, err := ix.step(ctx); err != nil {
			return err
		}
		if len(ix.queue.jobs) == 0 && ix.foundInNewProjects(ctx) {
			if _, err := ix.scan(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// step does one batch of work, and reports whether more is left. Every session
// becomes browsable before any becomes searchable.
func (ix *Indexer) step(ctx context.Context) (more bool, err error) {
	if len(ix.queue.jobs) == 0 {
		reloaded, err := ix.reload(ctx)
		if err != nil {
			return true, err
		}
		if reloaded {
			_, err := ix.scan(ctx)
			return true, err
		}
		left, err := ix.Search.IndexSome(ctx)
		if progress := ix.Progress(); err == nil && (progress.Files > 0 || progress.Unsearchable != left) {
			ix.report(func(p *Progress) { p.Read, p.Files, p.Unsearchable, p.Lengthy = 0, 0, left, left > 0 })
		}
		return left > 0, err
	}
	waiting := ix.queue.files()
	batch := ix.queue.take()
	results, err := ix.runJobs(ctx, batch, nil)
	if err != nil {
		ix.queue.add(batch)
		return false, err
	}
	var unfinished []job
	for _, r := range results {
		if r.unfinished() {
			unfinished = append(unfinished, r.retry()...)
		} else if r.look.Path != "" {
			ix.known[r.look.Path] = r.look.File
		}
	}
	if ix.queue.add(unfinished); len(ix.queue.jobs) == 0 {
		ix.glances.clear()
	}
	ix.report(func(p *Progress) { p.Read += waiting - ix.queue.files(); ix.count(p) })
	return true, nil
}
