// Package search is the index of the cache's words, and the queries on it.
package search

import (
	"slices"
	"time"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/query"
)

// Index searches one cache.
type Index struct {
	Cache *store.Cache

	catalogue catalogue
}

// Query is a search.
type Query struct {
	query.Query
	// Now is what its dates and states are judged by.
	Now time.Time
	// Within limits the search to one session and its subagents.
	Within *store.Session
	// Among, unless it is nil, limits it to the sessions with these keys.
	Among []int64
	// Skip and Limit count sessions. Hits is the most to return for each.
	Skip, Limit, Hits int
}

// Results are some of the sessions that a query finds.
type Results struct {
	Matches []Match
	More    bool
	// Exact and Loose count them all. Rough says that they are the index's estimate, since not all were read.
	Exact, Loose int
	Rough        bool
}

// window is how many candidates are read at a time, and put in their final order.
const window = 16

// Search finds sessions: first those that hold every term as typed, then looser matches, and the most relevant first within each.
func (ix *Index) Search(t *store.Tx, q Query) (Results, error) {
	var err error
	if q.Query, err = ix.WithFlagsAsText(t, dashesAsTextIfAlone(q.Query)); err != nil || q.IsZero() {
		return Results{}, err
	}
	l, err := ix.queueCandidates(t, q)
	if err != nil {
		return Results{}, err
	}
	var matches []Match
	for len(matches)-q.Skip <= q.Limit && len(l.exact)+len(l.loose) > 0 {
		read, err := l.nextWindow(q)
		if err != nil {
			return Results{}, err
		}
		matches = append(matches, read...)
	}
	results := Results{Exact: len(l.exact), Loose: len(l.loose), Rough: l.isRough()}
	if first := slices.IndexFunc(matches, func(m Match) bool { return m.Loose }); first >= 0 {
		matches[first].FirstLoose = true
	}
	for _, match := range matches {
		if match.Loose {
			results.Loose++
		} else {
			results.Exact++
		}
	}
	matches = matches[min(q.Skip, len(matches)):]
	results.Matches, results.More = matches[:min(q.Limit, len(matches))], len(matches) > q.Limit
	for i := range results.Matches {
		if err := results.Matches[i].locateHits(t); err != nil {
			return Results{}, err
		}
	}
	return results, nil
}

// candidateQueue is the candidates that are still to be read, best first.
type candidateQueue struct {
	*reader
	exact, loose []*candidate
}

func (ix *Index) queueCandidates(t *store.Tx, q Query) (*candidateQueue, error) {
	in, err := scopeOf(t, q)
	if err != nil {
		return nil, err
	}
	p := newPlan(q.Query)
	candidates, err := ix.rank(t, p, in)
	l := &candidateQueue{reader: newReader(t, p)}
	for _, c := range candidates {
		if p.mayBeExact(c) {
			l.exact = append(l.exact, c)
		} else {
			l.loose = append(l.loose, c)
		}
	}
	return l, err
}

// isRough says whether reading the rest could change how many are exact, or are matches at all.
func (l *candidateQueue) isRough() bool {
	unsure := l.unsure()
	return len(l.loose) > 0 && unsure&(l.quoted|l.barred) != 0 ||
		slices.ContainsFunc(l.exact, func(c *candidate) bool { return unsure != 0 || c.nearness != together })
}

// nextExact confirms candidates until one holds every term. Those that turn out to be loose matches join the others. It is nil at the end.
func (l *candidateQueue) nextExact() (*candidate, error) {
	for len(l.exact) > 0 {
		c := l.exact[0]
		l.exact = l.exact[1:]
		matches, err := l.confirm(c)
		if err != nil || matches && l.mayBeExact(c) {
			return c, err
		}
		if matches && (c.covered > 0 || l.holdsAll(c)) {
			at, _ := slices.BinarySearchFunc(l.loose, c, byScore)
			l.loose = slices.Insert(l.loose, at, c)
		}
	}
	return nil, nil
}

func (l *candidateQueue) nextLoose() (*candidate, error) {
	for len(l.loose) > 0 {
		c := l.loose[0]
		l.loose = l.loose[1:]
		if matches, err := l.confirm(c); err != nil || matches {
			return c, err
		}
	}
	return nil, nil
}

// nextWindow reads the next candidates. The index ranks them by chunk, and only their text shows which words share a message.
func (l *candidateQueue) nextWindow(q Query) (matches []Match, err error) {
	for len(matches) < window {
		c, err := l.nextExact()
		if c == nil && err == nil {
			c, err = l.nextLoose()
		}
		if err != nil {
			return nil, err
		}
		if c == nil {
			break
		}
		match, err := l.describe(c, q)
		if err == nil {
			matches = append(matches, match)
		} else if db.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(matches, inFinalOrder)
	return matches, nil
}
