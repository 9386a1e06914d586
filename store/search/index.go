package search

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/segment"
	"turnfold/store/search/words"
)

// mostBuilders bounds the memory of indexing. The one writer could not keep up with many more.
const mostBuilders = 4

var (
	builders = sync.Pool{New: func() any { return new(segment.Builder) }}

	errOvertaken = errors.New("the cache changed while a segment was built")
)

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
	building.SetLimit(min(runtime.GOMAXPROCS(0), mostBuilders))
	written := make(chan struct{})
	close(written)
	for _, j := range jobs {
		before, done := written, make(chan struct{})
		written = done
		building.Go(func() error {
			err := ix.runJob(ctx, j, before)
			if err == nil {
				close(done)
			}
			return err
		})
	}
	if err = building.Wait(); errors.Is(err, errOvertaken) {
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

func (j *job) build(t *store.Tx) ([][]byte, error) {
	ids, err := db.Numbers(t.SQL, `SELECT group_concat(id ORDER BY id) FROM texts WHERE id BETWEEN ? AND ?`, j.first, j.last)
	if err != nil {
		return nil, err
	}
	titles, err := titlesBetween(t, j.first, j.last)
	if err != nil {
		return nil, err
	}
	builder := builders.Get().(*segment.Builder)
	builder.Start(ids, j.size)
	var documents [classes][]string
	for position, id := range ids {
		if title, isTitle := titles[id]; isTitle {
			builder.Add(position, int(titled), []string{title})
			continue
		}
		chunk, err := t.Chunk(id)
		if db.IgnoreNotFound(err) != nil {
			return nil, err
		}
		for _, p := range passagesOf(chunk) {
			documents[p.class] = p.appendLines(documents[p.class])
		}
		for class, lines := range documents {
			builder.Add(position, class, lines)
			documents[class] = lines[:0]
		}
	}
	defer builders.Put(builder)
	return builder.Finish(), nil
}

// appendLines appends what the index holds of a passage.
func (p *passage) appendLines(lines []string) []string {
	lines = append(lines, p.lines...)
	for _, line := range p.lines {
		// Words that a link's address parts follow one another on the page.
		if p.isMarkdown && strings.Contains(line, "](") {
			return append(lines, words.Unmarked(strings.Join(p.lines, "\n")))
		}
	}
	return lines
}
