package search

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"turnfold/store"
)

// mostBuilders bounds the memory of indexing. The one writer could not keep up with many more.
const mostBuilders = 4

var errOvertaken = errors.New("the cache changed while a segment was built")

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
	if err != nil {
		return false, err
	}
	building, ctx := errgroup.WithContext(ctx)
	cores := int64(min(runtime.GOMAXPROCS(0), mostBuilders))
	room := semaphore.NewWeighted(cores)
	written := make(chan struct{})
	close(written)
	for _, j := range jobs {
		// A giant chunk is a job by itself, and takes the memory of several.
		taken := min(1+int64(j.size/(fullSegment+1)), cores)
		if err = room.Acquire(ctx, taken); err != nil {
			break
		}
		before, done := written, make(chan struct{})
		written = done
		building.Go(func() error {
			defer room.Release(taken)
			err := ix.runJob(ctx, j, before)
			if err == nil {
				close(done)
			}
			return err
		})
	}
	if err = cmp.Or(building.Wait(), err); errors.Is(err, errOvertaken) {
		return true, nil
	}
	return len(jobs) == roundJobs, err
}

func (ix *Index) runJob(ctx context.Context, j *job, before <-chan struct{}) error {
	blocks, err := store.Get(ctx, ix.Cache, j.build)
	if err != nil {
		return err
	}
	select {
	case <-before:
	case <-ctx.Done():
		return ctx.Err()
	}
	return ix.Cache.Write(ctx, func(b *store.Batch) error {
		current, err := j.isCurrent(&b.Tx)
		if err != nil {
			return err
		}
		if !current {
			return errOvertaken
		}
		return j.save(b, blocks)
	})
}
