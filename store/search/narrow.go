package search

import (
	"slices"

	"turnfold/store"
	"turnfold/store/db"
	"turnfold/store/search/query"
)

// scope is the chats that a search may find.
type scope struct {
	// within, unless it is 0, is the key of the only one.
	within int64
	// filtered says that keys, which are sorted, are all that the query's filter lets through.
	filtered bool
	keys     []int64
}

func scopeOf(t *store.Tx, q Query) (in scope, err error) {
	if q.Within != nil {
		return scope{within: q.Within.Key}, nil
	}
	if in.filtered = len(q.Without(query.In).Filter) > 0 || q.Among != nil; !in.filtered {
		return in, nil
	}
	args := store.Arguments{}
	condition, err := t.Condition(store.Filter{Query: q.Query, Now: q.Now, Among: q.Among}, &args)
	if err != nil {
		return in, err
	}
	in.keys, err = db.Numbers(t.SQL, `SELECT group_concat(key) FROM sessions
		WHERE parent_key IS NULL AND all_turns > 0 AND duplicate_of IS NULL AND `+condition, args...)
	slices.Sort(in.keys)
	return in, err
}

// chatOf returns the chat that a session's hits count for, or nil if they do not count.
func (in scope) chatOf(c *catalogue, session *catalogued) *catalogued {
	top := c.topOf(session, in.within)
	_, passes := slices.BinarySearch(in.keys, top.Key)
	if !top.HasTurns || in.filtered && !passes || in.within != 0 && top.Key != in.within {
		return nil
	}
	return top
}

// Holding returns the keys of the chats that hold a query's wanted terms, themselves or in a subagent.
// If none holds them all as typed, it returns the best loose matches. Of the filter, only in: plays a part.
func (ix *Index) Holding(t *store.Tx, asked query.Query) (keys []int64, err error) {
	asked.Terms = asked.Wanted()
	if keys, err = ix.holdingAll(t, asked); err != nil || len(keys) > 0 {
		return keys, err
	}
	const mostLoose = 100
	found, err := ix.Search(t, Query{Query: asked.TermsOnly(), Limit: mostLoose})
	for _, match := range found.Matches {
		keys = append(keys, match.Session.Key)
	}
	return keys, err
}

// Unwanted returns the keys of the chats that hold any of a query's negated terms.
func (ix *Index) Unwanted(t *store.Tx, asked query.Query) (keys []int64, err error) {
	for _, term := range asked.Unwanted() {
		asked.Terms = []query.Term{{Text: term.Text, Quoted: true}}
		holding, err := ix.holdingAll(t, asked)
		if err != nil {
			return nil, err
		}
		keys = append(keys, holding...)
	}
	return keys, nil
}

// holdingAll finds the chats that have every term as typed, however far apart.
func (ix *Index) holdingAll(t *store.Tx, asked query.Query) (keys []int64, err error) {
	l, err := ix.queueCandidates(t, Query{Query: asked.TermsOnly()})
	if err != nil {
		return nil, err
	}
	l.thorough = true
	for _, c := range slices.Concat(l.exact, l.loose) {
		matches, err := l.confirm(c)
		if err != nil {
			return nil, err
		}
		if matches && l.holdsAll(c) {
			keys = append(keys, c.key)
		}
	}
	return keys, nil
}

// WithFlagsAsText takes a negated word as text, dash included, where some chat has it so beside its neighbour in the query.
// A pasted command such as "rm -rf" would otherwise rule out the very chats that ran it.
func (ix *Index) WithFlagsAsText(t *store.Tx, asked query.Query) (query.Query, error) {
	terms := slices.Clone(asked.Terms)
	for i, term := range terms {
		if !term.Negated || term.Quoted || i == 0 || terms[i-1].Negated {
			continue
		}
		phrase := query.Term{Text: terms[i-1].Text + " -" + term.Text, Quoted: true}
		l, err := ix.queueCandidates(t, Query{Query: query.Query{Terms: []query.Term{phrase}}})
		if err != nil {
			return asked, err
		}
		holder, err := l.nextExact()
		if err != nil {
			return asked, err
		}
		if holder != nil {
			terms[i] = query.Term{Text: "-" + term.Text}
		}
	}
	asked.Terms = terms
	return asked, nil
}

// dashesAsTextIfAlone reads -rf as text where it is all that is searched for, since nobody searches for every chat but some.
func dashesAsTextIfAlone(asked query.Query) query.Query {
	if len(asked.Wanted())+len(asked.Filter) > 0 {
		return asked
	}
	asked.Terms = slices.Clone(asked.Terms)
	for i, term := range asked.Terms {
		if !term.Quoted {
			asked.Terms[i] = query.Term{Text: "-" + term.Text}
		}
	}
	return asked
}
