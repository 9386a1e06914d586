package store

import (
	"context"
	"database/sql"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"turnfold/store/words"
)

// indexBatchBytes bounds how long indexing holds the write lock, in bytes of events.
const indexBatchBytes = 32 << 20

// chunksPerTask keeps cores from waking each other for every chunk, which costs more than splitting it.
const chunksPerTask = 32

var wordSets = sync.Pool{New: func() any { return new([2]words.Set) }}

// Unsearchable counts the chunks of events that search cannot find yet.
func (v *View) Unsearchable() (chunks int, err error) {
	err = v.get(`SELECT count(*) FROM chunks WHERE id > (SELECT searchable FROM counters)`, nil, &chunks)
	return chunks, err
}

// IndexSome makes some more of the store searchable, and returns how many chunks are left.
func (s *Store) IndexSome(ctx context.Context) (left int, err error) {
	var titles bool
	err = s.Read(ctx, func(v *View) (err error) {
		if left, err = v.Unsearchable(); err != nil {
			return err
		}
		return v.get(`SELECT EXISTS (SELECT 1 FROM sessions WHERE title IS NOT searchable_title)`, nil, &titles)
	})
	if err != nil || left == 0 && !titles {
		return 0, err
	}
	err = s.Write(ctx, func(b *Batch) (err error) {
		if err := b.indexTitles(); err != nil {
			return err
		}
		if err := b.indexChunks(); err != nil {
			return err
		}
		left, err = b.Unsearchable()
		return err
	})
	return left, err
}

func (b *Batch) indexTitles() error {
	type titled struct {
		key     int64
		title   string
		indexed bool
	}
	sessions, err := collect(b.transaction, `SELECT key, title, searchable_title IS NOT NULL FROM sessions WHERE title IS NOT searchable_title ORDER BY key`,
		nil, func(rows *sql.Rows, t *titled) error { return rows.Scan(&t.key, &t.title, &t.indexed) })
	sets := wordSets.Get().(*[2]words.Set)
	defer wordSets.Put(sets)
	for i := 0; err == nil && i < len(sessions); i++ {
		sets[0].Add(sessions[i].title)
		err = b.exec(`REPLACE INTO title_words (rowid, words) VALUES (?, ?)`, sessions[i].key, sets[0].Take())
	}
	if err != nil {
		return err
	}
	return b.exec(`UPDATE sessions SET searchable_title = title WHERE title IS NOT searchable_title`)
}

// indexChunks splits chunks into words on every core, and inserts them in
// order, which FTS5 needs to keep its work in memory.
func (b *Batch) indexChunks() error {
	ids, err := collect(b.transaction, `SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY id) - size AS before
		FROM (SELECT id, size FROM chunks WHERE id > (SELECT searchable FROM counters) ORDER BY id LIMIT 4000)) WHERE before < ?`,
		args(indexBatchBytes), scanOne[int64])
	if err != nil || len(ids) == 0 {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	turn := make(chan struct{})
	close(turn)
	for run := range slices.Chunk(ids, chunksPerTask) {
		mine, next := turn, make(chan struct{})
		turn = next
		group.Go(func() error {
			defer close(next)
			documents, err := b.wordsOf(run)
			if <-mine; err != nil {
				return err
			}
			return b.insertWords(documents)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return b.exec(`UPDATE counters SET searchable = ?`, ids[len(ids)-1])
}

type document struct {
	id    int64
	words string
}

func (b *Batch) wordsOf(ids []int64) (documents []document, err error) {
	chunks := make([]chunk, len(ids))
	b.mutex.Lock()
	for i := 0; err == nil && i < len(ids); i++ {
		chunks[i], err = b.chunk(ids[i])
	}
	b.mutex.Unlock()
	sets := wordSets.Get().(*[2]words.Set)
	defer wordSets.Put(sets)
	for i := 0; err == nil && i < len(chunks); i++ {
		var passages []passage
		passages, err = chunks[i].passages()
		for _, p := range passages {
			sets[p.class].Add(p.text)
		}
		for class := range sets {
			if list := sets[class].Take(); list != "" {
				documents = append(documents, document{ids[i]*2 + int64(class), list})
			}
		}
	}
	return documents, err
}

func (b *Batch) insertWords(documents []document) (err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for i := 0; err == nil && i < len(documents); i++ {
		err = b.exec(`INSERT INTO chunk_words (rowid, words) VALUES (?, ?)`, documents[i].id, documents[i].words)
	}
	return err
}
