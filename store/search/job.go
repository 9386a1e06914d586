package search

import (
	"cmp"
	"database/sql"
	"slices"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/segment"
)

const (
	// fullSegment is in bytes of events. It bounds the memory that one takes to build, and what a deletion has built again.
	fullSegment = 12 << 20
	// Each text also counts for textWeight, so that a segment has no more than it can number.
	textWeight = fullSegment / segment.MostTexts
	// roundJobs is how many segments are built before other work gets its turn.
	roundJobs = 12
)

// job is to build one segment, of the texts with ids from first to last. Segments are never merged: small
// ones are built again as one, which also drops the words of what has been deleted.
type job struct {
	first, last int64
	texts, size int
	// replaced lists the segments that are in that range.
	replaced []int64
	due      bool
}

func (j *job) weight() int { return j.size + j.texts*textWeight }

// absorbs lets in a neighbour that is not much larger, so a byte is indexed again only a logarithmic number of times.
func (j *job) absorbs(before *job) bool {
	return before.weight() <= 2*j.weight() && before.weight()+j.weight() <= fullSegment
}

// Unsearchable counts the chunks of events, and the titles, that search cannot find yet.
func Unsearchable(t *store.Tx) (int, error) {
	const query = `SELECT count(*) FROM texts WHERE id > (SELECT coalesce(max(last), 0) FROM segments)`
	return db.First(t.SQL, query, nil, db.ScanOne[int])
}

// nextJobs lists, in order, the segments that are due to be built again, and then, if asked, new ones.
func nextJobs(t *store.Tx, withNew bool) ([]*job, error) {
	const query = `SELECT id, first, last, texts, size, outdated OR dropped > texts FROM segments ORDER BY last`
	all, err := db.Collect(t.SQL, query, nil, func(rows *sql.Rows, j *job) error {
		j.replaced = make([]int64, 1)
		return rows.Scan(&j.replaced[0], &j.first, &j.last, &j.texts, &j.size, &j.due)
	})
	if err == nil && withNew {
		all, err = appendNewJobs(t, all)
	}
	var jobs []*job
	for i := range all {
		j := &all[i]
		for j.due && len(jobs) > 0 && j.absorbs(jobs[len(jobs)-1]) {
			before := jobs[len(jobs)-1]
			j.first, j.replaced = before.first, slices.Concat(before.replaced, j.replaced)
			j.texts, j.size = before.texts+j.texts, before.size+j.size
			jobs = jobs[:len(jobs)-1]
		}
		jobs = append(jobs, j)
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return !j.due })
	return jobs[:min(len(jobs), roundJobs)], err
}

func appendNewJobs(t *store.Tx, jobs []job) ([]job, error) {
	var indexed int64
	old := len(jobs)
	if old > 0 {
		indexed = jobs[old-1].last
	}
	const query = `SELECT id, size FROM texts WHERE id > ? ORDER BY id`
	err := t.SQL.Each(query, db.Args(indexed), func(rows *sql.Rows) error {
		var id int64
		var size int
		if err := rows.Scan(&id, &size); err != nil {
			return err
		}
		if len(jobs) == old || jobs[len(jobs)-1].weight()+size+textWeight > fullSegment {
			if len(jobs) == old+roundJobs {
				return db.ErrNotFound
			}
			jobs = append(jobs, job{first: id, due: true})
		}
		j := &jobs[len(jobs)-1]
		j.last, j.texts, j.size = id, j.texts+1, j.size+size
		return nil
	})
	return jobs, db.IgnoreNotFound(err)
}

// isCurrent is false if another process has done the job, or if one of its texts is gone, whose words must not be kept.
func (j *job) isCurrent(t *store.Tx) (bool, error) {
	overlapping, err := db.Collect(t.SQL, `SELECT id FROM segments WHERE last >= ? AND first <= ? ORDER BY last`,
		db.Args(j.first, j.last), db.ScanOne[int64])
	if err != nil || !slices.Equal(overlapping, j.replaced) {
		return false, err
	}
	return db.First(t.SQL, `SELECT count(*) = ? FROM texts WHERE id BETWEEN ? AND ?`, db.Args(j.texts, j.first, j.last), db.ScanOne[bool])
}

// blockID numbers the blocks of all segments.
func blockID(segment int64, block int) int64 { return segment<<24 | int64(block) }

func (j *job) save(b *store.Batch, blocks [][]byte) error {
	if current, err := j.isCurrent(&b.Tx); err != nil || !current {
		return cmp.Or(err, errOvertaken)
	}
	if err := b.SQL.Exec(`DELETE FROM segments WHERE last >= ? AND first <= ?`, j.first, j.last); err != nil || j.texts == 0 {
		return err
	}
	id, err := b.SQL.Insert(`INSERT INTO segments VALUES (NULL, ?, ?, ?, ?, 0, 0)`, j.first, j.last, j.texts, j.size)
	if err != nil {
		return err
	}
	for number, block := range blocks {
		if err := b.SQL.Exec(`INSERT INTO segment_blocks VALUES (?, ?)`, blockID(id, number), block); err != nil {
			return err
		}
	}
	return nil
}
