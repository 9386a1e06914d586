package search

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"turnfold/store"
	"turnfold/store/search/segment"
)

// mostBuilders bounds the memory of indexing. The one writer could not keep up with many more.
const mostBuilders = 4

var errOvertaken = errors.New("the cache changed while a segment was built")

// IndexAll makes all that the cache has searchable.
func (ix *Index) IndexAll(ctx context.Context) error {
	for {
		if left, err := ix.IndexSome(ctx); err != nil || left == 0 {
			return err
		}
	}
}

// IndexSome makes some more of the cache searchable. It returns about how many chunks are left, which is 0 only at the end.
func (ix *Index) IndexSome(ctx context.Context) (left int, err error) {
	if err := ix.noteTitles(ctx); err != nil {
		return 0, err
	}
	more, err := ix.buildRound(ctx, true)
	if err != nil || !more {
		return 0, err
	}
	left, err = store.Get(ctx, ix.Cache, Unsearchable)
	return max(left, 1), err
}

// DropDeletedWords builds again the segments that still hold the words of something deleted.
func (ix *Index) DropDeletedWords(ctx context.Context) error {
	if err := ix.Cache.Write(ctx, (*store.Batch).OutdateDeletedWords); err != nil {
		return err
	}
	for {
		if more, err := ix.buildRound(ctx, false); err != nil || !more {
			return err
		}
	}
}

// buildRound builds segments on every core with no lock held. They are written in order, so that none is left out before the last.
func (ix *Index) buildRound(ctx context.Context, withNew bool) (more bool, err error) {
	jobs, err := store.Get(ctx, ix.Cache, func(t *store.Tx) ([]*job, error) { return nextJobs(t, withNew) })
	if err != nil || len(jobs) == 0 {
		return false, err
	}
	builders := make(chan *segment.Builder, min(runtime.GOMAXPROCS(0), mostBuilders))
	for range cap(builders) {
		builders <- new(segment.Builder)
	}
	// One segment is written while the others are built.
	atOnce := int64(cap(builders) + 1)
	room := semaphore.NewWeighted(atOnce)
	running, ctx := errgroup.WithContext(ctx)
	written := make(chan struct{})
	close(written)
	for _, j := range jobs {
		// A giant chunk is a job by itself, and takes the memory of several.
		taken := min(1+int64(j.size/fullSegment), atOnce)
		if err = room.Acquire(ctx, taken); err != nil {
			break
		}
		before, done := written, make(chan struct{})
		written = done
		running.Go(func() error {
			defer room.Release(taken)
			return ix.runJob(ctx, j, builders, before, done)
		})
	}
	if err = cmp.Or(running.Wait(), err); errors.Is(err, errOvertaken) {
		return true, nil
	}
	return len(jobs) == roundJobs, err
}

// runJob writes once before is closed, and closes done only if it has.
func (ix *Index) runJob(ctx context.Context, j *job, builders chan *segment.Builder, before <-chan struct{}, done chan<- struct{}) error {
	builder := <-builders
	blocks, err := store.Get(ctx, ix.Cache, func(t *store.Tx) ([][]byte, error) { return j.build(t, builder) })
	if err != nil {
		// It holds half a segment.
		builders <- new(segment.Builder)
		return err
	}
	builders <- builder
	select {
	case <-before:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := ix.Cache.Write(ctx, func(b *store.Batch) error { return j.save(b, blocks) }); err != nil {
		return err
	}
	close(done)
	return nil
}
