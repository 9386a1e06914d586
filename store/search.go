package store

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"

	"turnfold/replay"
	"turnfold/store/words"
)

// Query is a search.
type Query struct {
	Text string
	// Within limits the search to one session and its subagents.
	Within *Session
	// Skip and Limit count sessions. Hits is the most to return for each.
	Skip, Limit, Hits int
}

// Match is a session that holds every term of a query.
type Match struct {
	Session *Session
	Title   Snippet
	Hits    []Hit
}

// Hit is one event that holds a term.
type Hit struct {
	Seq     int
	Kind    replay.Kind
	Snippet Snippet

	terms, class int
}

// termSet has a bit for each term.
type termSet uint32

// candidate is a session that the index says may match.
type candidate struct {
	key, updated int64
	// chunks says which terms each chunk may hold, and prose which it may hold in prose.
	chunks, prose map[int64]termSet
	title, all    termSet
}

// Search finds sessions: first those with every term in the title, then in one
// stretch of prose, then anywhere, and the newest first among equals. It
// reports whether there are more.
func (v *View) Search(q Query) (matches []Match, more bool, err error) {
	terms := words.Parse(q.Text)
	if len(terms) == 0 {
		return nil, false, nil
	}
	candidates, err := v.candidates(terms, q.Within)
	if err != nil {
		return nil, false, err
	}
	for _, c := range candidates {
		match, found, err := v.verify(c, terms, q)
		switch {
		case err != nil:
			return nil, false, err
		case !found:
		case q.Skip > 0:
			q.Skip--
		case len(matches) == q.Limit:
			return matches, true, nil
		default:
			matches = append(matches, match)
		}
	}
	return matches, false, nil
}

func (v *View) candidates(terms []words.Term, within *Session) ([]*candidate, error) {
	found := map[int64]*candidate{}
	var family int64
	if within != nil {
		family = within.key
	}
	everyTerm, unindexed := termSet(1)<<len(terms)-1, termSet(0)
	for i, term := range terms {
		if term.Match() == "" {
			unindexed |= 1 << i
		}
	}
	const visible = ` AND ?3 IN (0, key, parent_key) AND ` + inScope
	gather := func(query, match string, bit termSet) error {
		return v.each(query+visible, args(v.store.scope, match, family), func(rows *sql.Rows) error {
			var key, updated, document int64
			if err := rows.Scan(&key, &updated, &document); err != nil {
				return err
			}
			c := found[key]
			if c == nil {
				c = &candidate{key: key, updated: updated, chunks: map[int64]termSet{}, prose: map[int64]termSet{}, all: unindexed}
				found[key] = c
			}
			c.add(document, bit)
			return nil
		})
	}
	for i, term := range terms {
		if unindexed&(1<<i) != 0 {
			continue
		}
		err := gather(`SELECT key, updated, chunk_words.rowid FROM chunk_words CROSS JOIN chunks ON chunks.id = chunk_words.rowid >> 1
			CROSS JOIN sessions ON key = session WHERE chunk_words MATCH ?2`, term.Match(), 1<<i)
		if err == nil {
			err = gather(`SELECT key, updated, -1 FROM title_words CROSS JOIN sessions ON key = title_words.rowid WHERE title_words MATCH ?2`, term.Match(), 1<<i)
		}
		if err != nil {
			return nil, err
		}
	}
	// Punctuation alone is not in the index, so any chunk may hold it.
	if unindexed != 0 {
		if err := gather(`SELECT key, updated, chunks.id * 2 + 1 FROM chunks CROSS JOIN sessions ON key = session WHERE ?2 = ''`, "", unindexed); err != nil {
			return nil, err
		}
	}
	candidates := slices.DeleteFunc(slices.Collect(maps.Values(found)), func(c *candidate) bool { return c.all != everyTerm })
	ranks := make(map[int64]int, len(candidates))
	for _, c := range candidates {
		ranks[c.key] = c.rank(everyTerm)
	}
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(ranks[a.key]-ranks[b.key], cmp.Compare(b.updated, a.updated), cmp.Compare(b.key, a.key))
	})
	return candidates, nil
}

// add notes that a document holds a term. Document -1 is the title.
func (c *candidate) add(document int64, bit termSet) {
	c.all |= bit
	if document < 0 {
		c.title |= bit
		return
	}
	c.chunks[document/2] |= bit
	if document%2 == prose {
		c.prose[document/2] |= bit
	}
}

func (c *candidate) rank(everyTerm termSet) int {
	switch {
	case c.title == everyTerm:
		return 0
	case slices.Contains(slices.Collect(maps.Values(c.prose)), everyTerm):
		return 1
	}
	return 2
}
