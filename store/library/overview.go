package library

import (
	"context"
	"slices"

	"turnfold/store"
	"turnfold/store/search/query"
)

// maxOnTop keeps a week of unanswered questions from hiding everything else. The older ones stay under their days.
const maxOnTop = 10

// Overview is a page of the list, in the order in which a user wants it.
type Overview struct {
	store.Attention
	// MoreNeeding counts those that Needing has no room for.
	MoreNeeding int
	Rest        []*store.Session
	// Turnless is what usage counts for the filter besides. An unfiltered list has none.
	Turnless []*store.Session
}

// Overview lists the sessions that a filter lets through.
// Its limit and cursor apply to the Rest, and only the first page has anything else.
func (l *Library) Overview(ctx context.Context, filter store.Filter) (Overview, error) {
	return store.Get(ctx, l.cache, func(t *store.Tx) (o Overview, err error) {
		if err := l.findWords(t, &filter); err != nil {
			return o, err
		}
		if o.Attention, err = t.AttentionWithin(filter); err != nil {
			return o, err
		}
		if marks, _ := filter.Query.Filter.Values(query.Is); len(o.Needing) > maxOnTop && !slices.Contains(marks, query.NeedsYou) {
			o.Needing, o.MoreNeeding = o.Needing[:maxOnTop], len(o.Needing)-maxOnTop
		}
		filter.NotAmong = slices.Concat(filter.NotAmong, store.Keys(o.Needing), store.Keys(o.Running))
		if filter.After.Key != 0 {
			o = Overview{}
		}
		if o.Rest, err = t.List(filter); err != nil || filter.Query.IsZero() {
			return o, err
		}
		o.Turnless, err = t.Turnless(filter)
		return o, err
	})
}
