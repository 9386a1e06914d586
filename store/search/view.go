package search

import (
	"database/sql"
	"fmt"
	"slices"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/segment"
)

// indexView is the index as one query sees it. It numbers the texts of all segments in one row.
type indexView struct {
	tx       *store.Tx
	segments []placedSegment
	texts    []text
	// blocks has those that were read, by their ids.
	blocks map[int64][]byte
}

type placedSegment struct {
	*loadedSegment
	// base is the number of its first text.
	base int
}

// loadedSegment is what is kept in memory of a segment. It never changes.
type loadedSegment struct {
	id, first, last, dropped int64
	*segment.Head
	texts []text
}

// text is a chunk or, if that is 0, a title. It has no session once it is deleted.
type text struct {
	chunk   int64
	session *catalogued
}

// view loads only the segments that have changed since the last one.
func (c *catalogue) view(t *store.Tx) (*indexView, error) {
	stored, err := db.Collect(t.SQL, `SELECT id, first, last, dropped FROM segments ORDER BY last`, nil,
		func(rows *sql.Rows, s *loadedSegment) error { return rows.Scan(&s.id, &s.first, &s.last, &s.dropped) })
	if err != nil {
		return nil, err
	}
	c.Lock()
	defer c.Unlock()
	v, current, count := &indexView{tx: t, blocks: map[int64][]byte{}}, make(map[int64]*loadedSegment, len(stored)), 0
	for _, s := range stored {
		known := c.segments[s.id]
		if known == nil || known.dropped != s.dropped {
			if known, err = c.load(v, s); err != nil {
				return nil, err
			}
		}
		current[s.id], v.segments, count = known, append(v.segments, placedSegment{known, count}), count+len(known.texts)
	}
	c.segments, v.texts = current, make([]text, 0, count)
	for _, s := range v.segments {
		v.texts = append(v.texts, s.texts...)
	}
	return v, nil
}

func (c *catalogue) load(v *indexView, s loadedSegment) (*loadedSegment, error) {
	head, err := db.First(v.tx.SQL, `SELECT data FROM segment_blocks WHERE id = ?`, db.Args(blockID(s.id, 0)), db.ScanOne[[]byte])
	if db.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if s.Head, err = segment.DecodeHead(head); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	const query = `SELECT group_concat(id || ',' || session || ',' || is_title) FROM texts WHERE id BETWEEN ? AND ?`
	numbers, err := db.Numbers(v.tx.SQL, query, s.first, s.last)
	remaining := make(map[int64]text, len(s.IDs))
	for row := range slices.Chunk(numbers, 3) {
		found := text{chunk: row[0], session: c.session(row[1])}
		if isTitle := row[2] != 0; isTitle {
			found.chunk = 0
		}
		remaining[row[0]] = found
	}
	for _, id := range s.IDs {
		s.texts = append(s.texts, remaining[id])
	}
	return &s, err
}

var errDamaged = &db.Fault{Advice: "the search index is damaged; delete cache.db, and it is rebuilt with nothing lost", Err: db.ErrDamaged}

// fetch reads the blocks that have not been read yet.
func (v *indexView) fetch(ids []int64) error {
	ids = slices.DeleteFunc(ids, func(id int64) bool { return v.blocks[id] != nil })
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	const query = `SELECT value, data FROM json_each(?) CROSS JOIN segment_blocks ON segment_blocks.id = value`
	return v.tx.SQL.Each(query, db.Args(db.JSON(slices.Compact(ids))), func(rows *sql.Rows) error {
		var id int64
		var block db.Blob
		err := rows.Scan(&id, &block)
		v.blocks[id] = block
		return err
	})
}

// find visits what each segment has of some words, in no order.
func (v *indexView) find(lookups []segment.Lookup, visit func(in placedSegment, word []byte, postings segment.Postings)) error {
	type probe struct {
		in     placedSegment
		lookup *segment.Lookup
		block  int64
	}
	var probes []probe
	var ids []int64
	for _, s := range v.segments {
		for d := range s.Dictionaries {
			for l := range lookups {
				for block, end := s.Dictionaries[d].Blocks(lookups[l]); block < end; block++ {
					id := blockID(s.id, block)
					probes, ids = append(probes, probe{s, &lookups[l], id}), append(ids, id)
				}
			}
		}
	}
	if err := v.fetch(ids); err != nil {
		return err
	}
	for _, p := range probes {
		if !p.lookup.Find(v.blocks[p.block], func(word []byte, postings segment.Postings) { visit(p.in, word, postings) }) {
			return errDamaged
		}
	}
	return nil
}
