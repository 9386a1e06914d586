// Package ingest finds transcripts, watches them and feeds them to the store.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"turnfold/replay/formats"
	"turnfold/store"
)

// The first batch is small so that the newest sessions show at once.
const (
	firstBatchBytes = 2 << 20
	maxBatchBytes   = 48 << 20
	// fileOverhead is what a file costs besides its bytes.
	fileOverhead = 48 << 10
)

// Progress says how far indexing has got.
type Progress struct {
	// Scanned says that the folders have been looked at.
	Scanned bool
	// Read of Files changed files have been read.
	Read, Files int
	// Lengthy says that the work is worth a word. A live session's every line is not.
	Lengthy bool
	// Unsearchable counts the chunks that search cannot find yet.
	Unsearchable int
	// Folders lists the folders that could not be read.
	Folders []Problem
	// Failure says why the store cannot be written to.
	Failure string
}

// Reading says whether sessions are still to come.
func (p Progress) Reading() bool { return !p.Scanned || p.Read < p.Files }

// Indexer keeps a store up to date with the transcripts under its roots.
type Indexer struct {
	Store *store.Store
	Roots []string
	// Skip is a folder that is never read: the data folder.
	Skip string
	// OnProgress, if set, is called after each batch.
	OnProgress func(Progress)

	// known is each file as it was last read, and queue the changed ones, newest first.
	known      map[string]file
	queue      []file
	batchBytes int64

	mutex    sync.Mutex
	progress Progress
	poked    chan struct{}
}

// Progress is safe to call at any time.
func (ix *Indexer) Progress() Progress {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	return ix.progress
}

func (ix *Indexer) report(change func(*Progress)) {
	ix.mutex.Lock()
	change(&ix.progress)
	progress := ix.progress
	ix.mutex.Unlock()
	ix.Store.Notify()
	if ix.OnProgress != nil {
		ix.OnProgress(progress)
	}
}

// count brings the files to be read up to date.
func (ix *Indexer) count(p *Progress) {
	const manyFiles, manyBytes = 10, 16 << 20
	p.Files = p.Read + len(ix.queue)
	p.Lengthy = p.Lengthy || len(ix.queue) >= manyFiles ||
		slices.ContainsFunc(ix.queue, func(f file) bool { return f.size-ix.known[f.path].size > manyBytes })
}

// Once reads what has changed and makes it searchable.
func (ix *Indexer) Once(ctx context.Context) error {
	_, err := ix.scan(ctx)
	for more := true; more && err == nil; {
		more, err = ix.step(ctx)
	}
	return err
}

// scan queues the files that have changed, and archives those that are gone.
func (ix *Indexer) scan(ctx context.Context) (*walk, error) {
	found := make(chan *walk, 1)
	go func() { found <- discover(ix.Roots, ix.Skip) }()
	err := errors.Join(ix.loadKnown(ctx), ix.retryMended(ctx))
	w := <-found
	if err != nil {
		return w, err
	}
	present := make(map[string]bool, len(w.files))
	for _, f := range w.files {
		present[f.path] = true
	}
	var missing []string
	for path := range ix.known {
		if !present[path] {
			missing = append(missing, path)
		}
	}
	err = ix.archive(ctx, missing)
	ix.enqueue(w.files)
	if progress := ix.Progress(); !progress.Scanned || len(ix.queue) > 0 || !slices.Equal(progress.Folders, w.problems) {
		ix.report(func(p *Progress) { p.Scanned, p.Folders = true, w.problems; ix.count(p) })
	}
	return w, err
}

func (ix *Indexer) loadKnown(ctx context.Context) error {
	if ix.known != nil {
		return nil
	}
	return ix.Store.Read(ctx, func(v *store.View) error {
		sources, err := v.Sources()
		if err != nil {
			return err
		}
		ix.known = make(map[string]file, len(sources))
		for _, source := range sources {
			ix.known[source.Path] = file{path: source.Path, size: -1}
			if formats.Current(source.Format, source.Version) {
				ix.known[source.Path] = file{source.Path, source.Size, source.Modified}
			}
		}
		return nil
	})
}

// retryMended has the files read again that could not be opened and now can.
// Mending permissions changes neither size nor time.
func (ix *Indexer) retryMended(ctx context.Context) error {
	return ix.Store.Read(ctx, func(v *store.View) error {
		problems, err := v.Problems()
		for _, source := range problems {
			if _, known := ix.known[source.Path]; known && source.Version == unreadVersion && !unreadable(Check(source.Path)) {
				ix.known[source.Path] = file{path: source.Path, size: -1}
			}
		}
		return err
	})
}

func (ix *Indexer) enqueue(files []file) {
	changed := map[string]bool{}
	var queue []file
	for _, f := range files {
		if ix.known[f.path] != f && !changed[f.path] {
			changed[f.path], queue = true, append(queue, f)
		}
	}
	if len(queue) == 0 {
		return
	}
	ix.queue = slices.Concat(queue, slices.DeleteFunc(ix.queue, func(f file) bool { return changed[f.path] }))
	slices.SortStableFunc(ix.queue, func(a, b file) int { return cmp.Compare(b.modified, a.modified) })
}

func (ix *Indexer) archive(ctx context.Context, paths []string) error {
	if paths = slices.DeleteFunc(paths, func(path string) bool { return !gone(path) }); len(paths) == 0 {
		return nil
	}
	err := ix.Store.Write(ctx, func(b *store.Batch) (err error) {
		for i := 0; err == nil && i < len(paths); i++ {
			err = b.Archive(paths[i])
		}
		return err
	})
	for i := 0; err == nil && i < len(paths); i++ {
		delete(ix.known, paths[i])
	}
	return err
}

// step does one batch of work, and reports whether more is left. Every session
// becomes browsable before any becomes searchable.
func (ix *Indexer) step(ctx context.Context) (more bool, err error) {
	if len(ix.queue) == 0 {
		left, err := ix.Store.IndexSome(ctx)
		if progress := ix.Progress(); err == nil && (progress.Files > 0 || progress.Unsearchable != left) {
			ix.report(func(p *Progress) { p.Read, p.Files, p.Unsearchable, p.Lengthy = 0, 0, left, left > 0 })
		}
		return left > 0, err
	}
	batch := ix.nextBatch()
	if err := ix.readBatch(ctx, batch); err != nil {
		return false, err
	}
	for _, f := range batch {
		ix.known[f.path] = f
	}
	ix.queue = ix.queue[len(batch):]
	ix.report(func(p *Progress) { p.Read += len(batch); ix.count(p) })
	return true, nil
}

func (ix *Indexer) nextBatch() []file {
	ix.batchBytes = min(max(2*ix.batchBytes, firstBatchBytes), maxBatchBytes)
	var bytes int64
	for i, f := range ix.queue {
		// A large file waits for the next batch, so that those before it show first.
		if bytes += f.size + fileOverhead; i > 0 && bytes > ix.batchBytes {
			return ix.queue[:i]
		}
	}
	return ix.queue
}
