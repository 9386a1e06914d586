package library

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"turnfold/store"
	"turnfold/store/search"
	"turnfold/store/search/query"
	"turnfold/store/share"
)

const teamFile = "team.db"

// Team is a team server's library: the links that were made for the team, mirrored in a cache of their own.
// A session's ID there is its link's path below /s/. Nothing in it leads to the owner's sessions.
type Team struct {
	shares *share.Store
	mirror *Library
	now    func() time.Time

	// The mutex guards the rest, and every write to the cache.
	mutex sync.Mutex
	// revision is that of shares.db when its links were last listed, and firstExpiry when that list runs out.
	revision, firstExpiry int64
	mirrored              map[string]store.MirrorEntry
	// waiting lists the links that are still to be mirrored.
	waiting []share.Listing
	// unindexed says that search lacks something, and leftWords that it has the words of a link that is gone.
	unindexed, leftWords bool
	// authors maps tokens to authors, and keys authors to their sessions' keys. They are replaced, and never changed.
	authors map[string]string
	keys    map[string][]int64
}

// OpenTeam opens the team's library. It closes with l.
func (l *Library) OpenTeam(ctx context.Context) (*Team, error) {
	cache, err := store.Open(ctx, l.inData(teamFile), nil, nil)
	if err != nil {
		return nil, err
	}
	l.closers = append(l.closers, cache)
	mirror := &Library{cache: cache, search: &search.Index{Cache: cache}}
	t := &Team{shares: l.Links.Store, mirror: mirror, now: l.options.Now, unindexed: true, leftWords: true}
	t.mirrored, err = cache.Mirrors(ctx)
	return t, err
}

// TeamView is the library as it is for one request.
type TeamView struct {
	// Waiting counts the links that it does not have yet.
	Waiting int

	team    *Team
	authors map[string]string
	keys    map[string][]int64
}

// View first drops every link that has ended or changed, and adds new ones for a moment.
func (t *Team) View(ctx context.Context) (TeamView, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	// A reader who goes away must not cut short what all of them wait for.
	err := t.catchUp(context.WithoutCancel(ctx))
	return TeamView{len(t.waiting), t, t.authors, t.keys}, err
}

// AuthorOf names whoever published a session, or is "".
func (v TeamView) AuthorOf(session *store.Session) string { return v.authors[session.ID] }

// Facets returns what the library can be filtered by, its authors included.
func (v TeamView) Facets(ctx context.Context) (store.Facets, error) {
	facets, err := v.team.mirror.Facets(ctx)
	if err != nil {
		return facets, err
	}
	of := map[query.Key][]store.Facet{query.Author: v.authorFacets()}
	maps.Copy(of, facets.Of)
	// The cache takes its sessions for the server's own.
	delete(of, query.Machine)
	return store.Facets{Sessions: facets.Sessions, Of: of}, nil
}

func (v TeamView) authorFacets() (facets []store.Facet) {
	for _, author := range slices.Sorted(maps.Keys(v.keys)) {
		if author != "" {
			facets = append(facets, store.Facet{Name: author, Sessions: len(v.keys[author])})
		}
	}
	slices.SortStableFunc(facets, func(a, b store.Facet) int { return b.Sessions - a.Sessions })
	return facets
}

// byAuthors returns the keys of the sessions that the query's authors let through, or nil if it names none.
func (v TeamView) byAuthors(asked query.Query) []int64 {
	wanted, unwanted := asked.Filter.Values(query.Author)
	if wanted == nil && unwanted == nil {
		return nil
	}
	authors := slices.Collect(maps.Keys(v.keys))
	barred, keys := query.Author.Pick(unwanted, authors), []int64{}
	if wanted != nil {
		authors = query.Author.Pick(wanted, authors)
	}
	for _, author := range authors {
		if !slices.Contains(barred, author) {
			keys = append(keys, v.keys[author]...)
		}
	}
	return keys
}

// List returns sessions, the one that was shared last first.
func (v TeamView) List(ctx context.Context, filter store.Filter) ([]*store.Session, error) {
	mirror, allowed := v.team.mirror, v.byAuthors(filter.Query)
	sessions, err := store.Get(ctx, mirror.cache, func(t *store.Tx) ([]*store.Session, error) {
		if err := mirror.findWords(t, &filter); err != nil {
			return nil, err
		}
		slices.Sort(allowed)
		if filter.Among == nil {
			filter.Among = allowed
		} else if allowed != nil {
			filter.Among = slices.DeleteFunc(filter.Among, func(key int64) bool {
				_, found := slices.BinarySearch(allowed, key)
				return !found
			})
		}
		return t.List(filter)
	})
	return slices.DeleteFunc(sessions, v.isRevoked), err
}

// Search finds sessions.
func (v TeamView) Search(ctx context.Context, asked search.Query) (search.Results, error) {
	asked.Among = v.byAuthors(asked.Query)
	results, err := v.team.mirror.Search(ctx, asked)
	results.Matches = slices.DeleteFunc(results.Matches, func(m search.Match) bool { return v.isRevoked(m.Session) })
	return results, err
}

// isRevoked catches the link that a full disk has kept from being deleted.
func (v TeamView) isRevoked(session *store.Session) bool { return v.team.shares.IsRevoked(session.ID) }

// Suggest lists ways to finish the last word of a query.
func (v TeamView) Suggest(ctx context.Context, word query.LastWord, now time.Time) ([]query.Suggestion, error) {
	if word.Key == query.Author {
		return word.Suggest(slices.DeleteFunc(slices.Sorted(maps.Keys(v.keys)), func(name string) bool { return name == "" }), now), nil
	}
	if word.Key == query.Machine {
		return nil, nil
	}
	suggestions, err := v.team.mirror.Suggest(ctx, word, now)
	if key := string(query.Author) + ":"; word.Key == "" && !word.Negated && strings.HasPrefix(key, word.Value) {
		suggestions = slices.Insert(suggestions, 0, query.Suggestion{Text: key, About: "who shared it"})
	}
	return suggestions, err
}
