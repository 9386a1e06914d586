package redact

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// load sizes a batch of texts, in about the bytes that it takes.
type load int

func (l *load) add(bytes int) { *l += load(bytes + 128) }

func (l load) full() bool { return l >= 256<<10 }

// pipeline works on one batch while its caller reads the next.
type pipeline struct {
	group *errgroup.Group
	ctx   context.Context
}

func newPipeline(ctx context.Context) *pipeline {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(1)
	return &pipeline{group, ctx}
}

// stopped says that a step has failed, or that the work was cancelled.
func (p *pipeline) stopped() bool { return p.ctx.Err() != nil }

// then waits for the step before, and starts this one.
func (p *pipeline) then(step func() error) { p.group.Go(guarded(step)) }

func (p *pipeline) wait() error { return p.group.Wait() }

// guarded turns a panic into an error. It would end a whole server, and its value may quote a secret.
func guarded(do func() error) func() error {
	return func() (err error) {
		defer func() {
			if recover() != nil {
				err = errors.New("the redactor failed on this session's text")
			}
		}()
		return do()
	}
}

// inParallel calls do for each of n items, on every core.
func inParallel(ctx context.Context, n int, do func(i int)) error {
	const batch = 8
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), n/batch+1) {
		group.Go(guarded(func() error {
			for ctx.Err() == nil {
				from := int(next.Add(batch)) - batch
				if from >= n {
					return nil
				}
				for i := from; i < min(from+batch, n); i++ {
					do(i)
				}
			}
			return ctx.Err()
		}))
	}
	return group.Wait()
}
