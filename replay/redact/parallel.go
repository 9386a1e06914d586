package redact

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// inParallel calls do for each of n items, on every core.
func inParallel(ctx context.Context, n int, do func(i int)) error {
	const batch = 8
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() (err error) {
			// A panic here would end a whole server, and its value may quote a secret.
			defer func() {
				if recover() != nil {
					err = errors.New("the redactor failed on this session's text")
				}
			}()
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
		})
	}
	return group.Wait()
}
