package ingest

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"turnfold/store"
	"turnfold/store/archive"
)

const (
	// writeBytes is how much is gathered for one transaction. It bounds both memory and the time that the lock is held.
	writeBytes = 2 << 20
	largeJob   = 2 << 20
	// After maxConflicts, a job waits for the next scan.
	maxConflicts = 5
)

// result is how a job went.
type result struct {
	job
	look store.Look
	// more says that the file was too large for one go, and conflicted that another writer got in the way.
	more       bool
	conflicted atomic.Bool
	// hasParts says that a fed file is a database or an export.
	hasParts bool
	// forgotten lists the forgotten chats that were left out.
	forgotten []archive.Chat
	// problem is why any part could not be read.
	problem error
}

func (r *result) unfinished() bool { return r.more || r.conflicted.Load() }

func (r *result) retry() []job {
	if r.unseen = false; r.conflicted.Load() {
		r.conflicts++
	}
	if r.conflicts > maxConflicts {
		return nil
	}
	return []job{r.job}
}

// output is a change to store or, with none, the end of a job.
type output struct {
	of     *result
	change *store.Change
}

// runJobs reads on every core with no lock held, while one writer stores what has been read.
func (ix *Indexer) runJobs(ctx context.Context, jobs []job, with func(*worker, *result) error) ([]*result, error) {
	anyForgotten, err := archive.Get(ctx, ix.Cache.Archive, archive.Tx.AnyForgotten)
	if err != nil {
		return nil, err
	}
	results := make([]*result, len(jobs))
	for i, j := range jobs {
		results[i] = &result{job: j}
	}
	// Large files go first, so that no core is left alone with one at the end.
	// The rest stay mixed, since a run of tiny ones waits for the writer.
	slices.SortStableFunc(results, func(a, b *result) int { return cmp.Compare(b.bytes/largeJob, a.bytes/largeJob) })
	group, ctx := errgroup.WithContext(ctx)
	gathered := &gatherer{ctx: ctx, full: make(chan []output)}
	group.Go(func() error {
		for outputs := range gathered.full {
			if err := ix.Cache.Write(ctx, func(b *store.Batch) error { return write(b, outputs) }); err != nil {
				return err
			}
		}
		return nil
	})
	// Workers outlast their jobs, since a new goroutine must grow its stack for SQLite.
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(max(runtime.GOMAXPROCS(0), ix.workers), len(results)) {
		workers.Add(1)
		group.Go(func() error {
			defer workers.Done()
			w := &worker{ctx: ctx, cache: ix.Cache, anyForgotten: anyForgotten, gathered: gathered, passed: &ix.passed}
			for i := next.Add(1) - 1; i < int64(len(results)); i = next.Add(1) - 1 {
				if err := w.run(results[i], with); err != nil {
					return err
				}
			}
			return nil
		})
	}
	workers.Wait()
	gathered.close()
	return results, cmp.Or(group.Wait(), gathered.err)
}

func write(b *store.Batch, outputs []output) error {
	for _, o := range outputs {
		var err error
		switch {
		case o.change != nil:
			err = b.Apply(o.change)
		case !o.of.unfinished():
			err = b.SaveLook(o.of.look)
		}
		if errors.Is(err, archive.ErrChanged) {
			o.of.conflicted.Store(true)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// gatherer groups outputs for the writer, and holds the workers back while that is busy.
type gatherer struct {
	ctx  context.Context
	full chan []output

	mutex   sync.Mutex
	outputs []output
	bytes   int
	err     error
}

func (g *gatherer) add(o output) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.outputs = append(g.outputs, o); o.change != nil {
		g.bytes += o.change.Bytes()
	}
	if g.bytes >= writeBytes {
		g.flush()
	}
	return g.err
}

func (g *gatherer) flush() {
	select {
	case g.full <- g.outputs:
	case <-g.ctx.Done():
		g.err = g.ctx.Err()
	}
	g.outputs, g.bytes = nil, 0
}

func (g *gatherer) close() {
	if len(g.outputs) > 0 {
		g.flush()
	}
	close(g.full)
}
