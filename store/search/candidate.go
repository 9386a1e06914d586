package search

import (
	"cmp"
	"database/sql"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/words"
)

// termSet has a bit for each term.
type termSet uint32

func (s termSet) count() int { return bits.OnesCount32(uint32(s)) }

// candidate is a session that the index says may match.
type candidate struct {
	key, updated int64
	chunks       []*likelyChunk
	title, all   termSet
	// rank is 0 with every term in the title, 1 with every term in one chunk's prose, and otherwise 2.
	rank int
}

// likelyChunk says which terms a chunk may hold.
type likelyChunk struct {
	id                int64
	anywhere, inProse termSet
}

func (c *candidate) likeliest() []*likelyChunk {
	slices.SortFunc(c.chunks, func(a, b *likelyChunk) int {
		return cmp.Or(b.anywhere.count()-a.anywhere.count(), b.inProse.count()-a.inProse.count(), cmp.Compare(a.id, b.id))
	})
	return c.chunks
}

// catalogue places chunks in sessions, and sessions in time. A common word is
// in thousands of chunks, and joining them in SQL would be most of a search.
type catalogue struct {
	sync.Mutex
	sessionOf map[int64]int64
	// updated holds only the sessions in scope.
	updated             map[int64]int64
	lastChunk, revision int64
}

func (c *catalogue) catchUp(t *store.Tx) error {
	var revision, lastChunk int64
	if err := t.SQL.Get(`SELECT revision, coalesce((SELECT max(id) FROM chunks), 0) FROM state`, nil, &revision, &lastChunk); err != nil || revision <= c.revision {
		return err
	}
	if c.sessionOf == nil {
		c.sessionOf, c.updated = map[int64]int64{}, map[int64]int64{}
	}
	err := t.SQL.Each(`SELECT id, session FROM chunks WHERE id > ?`, db.Args(c.lastChunk), func(rows *sql.Rows) error {
		var id, session int64
		err := rows.Scan(&id, &session)
		c.sessionOf[id] = session
		return err
	})
	if err != nil {
		return err
	}
	if err := t.ChangedSince(c.revision, func(key, updated int64) { c.updated[key] = updated }); err != nil {
		return err
	}
	c.revision, c.lastChunk = revision, max(lastChunk, c.lastChunk)
	return nil
}

// queryIDs runs a query that joins numbers with commas, which is far cheaper than a row for each.
func queryIDs(t *store.Tx, query string, values ...any) ([]int64, error) {
	var joined sql.NullString
	if err := t.SQL.Get(query, values, &joined); err != nil || !joined.Valid {
		return nil, err
	}
	ids := make([]int64, 0, strings.Count(joined.String, ",")+1)
	for field := range strings.SplitSeq(joined.String, ",") {
		id, _ := strconv.ParseInt(field, 10, 64)
		ids = append(ids, id)
	}
	return ids, nil
}

// lookUp returns the documents and the titles that may hold a term.
func lookUp(t *store.Tx, term words.Term) (documents, titles []int64, err error) {
	match := term.Match()
	if match == "" {
		// Punctuation alone is not in the index, so any chunk may hold it.
		documents, err = queryIDs(t, `SELECT group_concat(id * 2 + 1) FROM chunks`)
		return documents, nil, err
	}
	if documents, err = queryIDs(t, `SELECT group_concat(rowid) FROM chunk_words WHERE chunk_words MATCH ?`, match); err == nil {
		titles, err = queryIDs(t, `SELECT group_concat(rowid) FROM title_words WHERE title_words MATCH ?`, match)
	}
	return documents, titles, err
}

// candidates lists the sessions that may hold every term, best first.
func (ix *Index) candidates(t *store.Tx, terms []words.Term, within *store.Session) (found []*candidate, err error) {
	documents, titles := make([][]int64, len(terms)), make([][]int64, len(terms))
	for i, term := range terms {
		if documents[i], titles[i], err = lookUp(t, term); err != nil {
			return nil, err
		}
	}
	var family []int64
	if within != nil {
		if family, err = queryIDs(t, `SELECT group_concat(key) FROM sessions WHERE key = ?1 OR parent_key = ?1`, within.Key); err != nil {
			return nil, err
		}
	}
	catalogue := &ix.catalogue
	catalogue.Lock()
	defer catalogue.Unlock()
	if err := catalogue.catchUp(t); err != nil {
		return nil, err
	}
	sessions, chunks := map[int64]*candidate{}, map[int64]*likelyChunk{}
	note := func(key int64, bit termSet) *candidate {
		c := sessions[key]
		// A session that lacks the first term cannot match.
		if updated, visible := catalogue.updated[key]; c == nil && bit == 1 && visible && (within == nil || slices.Contains(family, key)) {
			c = &candidate{key: key, updated: updated, rank: 2}
			sessions[key], found = c, append(found, c)
		}
		if c != nil {
			c.all |= bit
		}
		return c
	}
	everyTerm := termSet(1)<<len(terms) - 1
	for i := range terms {
		bit := termSet(1) << i
		for _, key := range titles[i] {
			if c := note(key, bit); c != nil {
				if c.title |= bit; c.title == everyTerm {
					c.rank = 0
				}
			}
		}
		for _, document := range documents[i] {
			id := document / 2
			c := note(catalogue.sessionOf[id], bit)
			if c == nil {
				continue
			}
			chunk := chunks[id]
			if chunk == nil {
				chunk = &likelyChunk{id: id}
				chunks[id], c.chunks = chunk, append(c.chunks, chunk)
			}
			if chunk.anywhere |= bit; document%2 == prose {
				if chunk.inProse |= bit; chunk.inProse == everyTerm {
					c.rank = min(c.rank, 1)
				}
			}
		}
	}
	found = slices.DeleteFunc(found, func(c *candidate) bool { return c.all != everyTerm })
	slices.SortFunc(found, func(a, b *candidate) int {
		return cmp.Or(a.rank-b.rank, cmp.Compare(b.updated, a.updated), cmp.Compare(b.key, a.key))
	})
	return found, nil
}
