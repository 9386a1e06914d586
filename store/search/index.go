package search

import (
	"context"
	"database/sql"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/words"
)

const (
	// roundBytes is how much is indexed before other work gets its turn, and writeBytes
	// how much while the write lock is held once. Both are in bytes of events.
	roundBytes = 96 << 20
	writeBytes = 16 << 20
)

var wordSets = sync.Pool{New: func() any { return new([2]words.Set) }}

type document struct {
	id    int64
	words string
}

// run is some chunks in order, which are indexed in one write.
type run struct {
	chunks    []int64
	documents []document
	split     chan error
}

// Unsearchable counts the chunks of events that search cannot find yet.
func Unsearchable(t *store.Tx) (int, error) {
	return db.First(t.SQL, `SELECT count(*) FROM chunks WHERE id > (SELECT searchable FROM state)`, nil, db.ScanOne[int])
}

// IndexSome makes some more of the cache searchable, and returns how many chunks are left.
func (ix *Index) IndexSome(ctx context.Context) (left int, err error) {
	if err := ix.indexTitles(ctx); err != nil {
		return 0, err
	}
	runs, err := store.Get(ctx, ix.Cache, nextRuns)
	if err != nil || len(runs) == 0 {
		return 0, err
	}
	// Runs are split into words on every core with no lock held, and written in order, which FTS5 needs to keep its work in memory.
	var splitting errgroup.Group
	splitting.SetLimit(runtime.GOMAXPROCS(0))
	go func() {
		for _, r := range runs {
			splitting.Go(func() error {
				r.split <- ix.Cache.Read(ctx, r.splitWords)
				return nil
			})
		}
	}()
	for _, r := range runs {
		if failure := <-r.split; err == nil {
			if err = failure; err == nil {
				err = ix.Cache.Write(ctx, r.insert)
			}
		}
		r.documents = nil
	}
	if err != nil {
		return 0, err
	}
	return store.Get(ctx, ix.Cache, Unsearchable)
}

func nextRuns(t *store.Tx) (runs []*run, err error) {
	total := 0
	const query = `SELECT id, size FROM chunks WHERE id > (SELECT searchable FROM state) ORDER BY id LIMIT 20000`
	err = t.SQL.Each(query, nil, func(rows *sql.Rows) error {
		var id int64
		var size int
		if err := rows.Scan(&id, &size); err != nil || total > roundBytes {
			return err
		}
		if len(runs) <= total/writeBytes {
			runs = append(runs, &run{split: make(chan error, 1)})
		}
		last := runs[len(runs)-1]
		last.chunks, total = append(last.chunks, id), total+min(size, writeBytes)
		return nil
	})
	return runs, err
}

func (r *run) splitWords(t *store.Tx) error {
	sets := wordSets.Get().(*[2]words.Set)
	defer wordSets.Put(sets)
	for _, id := range r.chunks {
		chunk, err := t.Chunk(id)
		if db.IgnoreNotFound(err) != nil {
			return err
		}
		for _, p := range passagesOf(chunk) {
			sets[p.class].Add(p.text)
		}
		for class := range sets {
			if list := sets[class].Take(); list != "" {
				r.documents = append(r.documents, document{id*2 + int64(class), list})
			}
		}
	}
	return nil
}

// insert passes over chunks that were deleted, or indexed by another process, since they were split.
func (r *run) insert(b *store.Batch) error {
	last := r.chunks[len(r.chunks)-1]
	const query = `SELECT id FROM chunks WHERE id > (SELECT searchable FROM state) AND id <= ? ORDER BY id`
	wanted, err := db.Collect(b.SQL, query, db.Args(last), db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, d := range r.documents {
		if _, found := slices.BinarySearch(wanted, d.id/2); !found {
			continue
		}
		if err := b.SQL.Exec(`INSERT INTO chunk_words (rowid, words) VALUES (?, ?)`, d.id, d.words); err != nil {
			return err
		}
	}
	return b.SQL.Exec(`UPDATE state SET searchable = max(searchable, ?)`, last)
}

func (ix *Index) indexTitles(ctx context.Context) error {
	const unindexed = ` FROM sessions WHERE title IS NOT searchable_title`
	due, err := store.Get(ctx, ix.Cache, func(t *store.Tx) (bool, error) {
		return db.First(t.SQL, `SELECT EXISTS (SELECT 1`+unindexed+`)`, nil, db.ScanOne[bool])
	})
	if err != nil || !due {
		return err
	}
	return ix.Cache.Write(ctx, func(b *store.Batch) error {
		titles, err := db.Collect(b.SQL, `SELECT key, title`+unindexed+` ORDER BY key`, nil,
			func(rows *sql.Rows, d *document) error { return rows.Scan(&d.id, &d.words) })
		if err != nil {
			return err
		}
		sets := wordSets.Get().(*[2]words.Set)
		defer wordSets.Put(sets)
		for _, title := range titles {
			sets[0].Add(title.words)
			if err := b.SQL.Exec(`REPLACE INTO title_words (rowid, words) VALUES (?, ?)`, title.id, sets[0].Take()); err != nil {
				return err
			}
		}
		return b.SQL.Exec(`UPDATE sessions SET searchable_title = title WHERE title IS NOT searchable_title`)
	})
}
