package store

import (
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
