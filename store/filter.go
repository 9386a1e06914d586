package store

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/search/query"
)

const fewKeys = 1000

// Filter narrows the list. Zero fields do not.
type Filter struct {
	Query query.Query
	// Now, with its zone, is what dates and states are judged by.
	Now time.Time
	// Among, unless it is nil, and NotAmong are the keys that search has found for the query's terms. The store looks for no words.
	Among, NotAmong []int64
	// IDStart is what their ids start with.
	IDStart string
	// After is the last session of the page before.
	After Cursor
	Limit int
}

// Arguments are those of a statement that is put together in parts.
type Arguments []any

// Add returns the parameter that stands for value.
func (a *Arguments) Add(value any) string {
	*a = append(*a, value)
	return "?" + strconv.Itoa(len(*a))
}

// addList returns a subquery of the values, so that a statement's text does not depend on how many there are.
func (a *Arguments) addList(values any) string {
	return `(SELECT value FROM json_each(` + a.addJSON(values) + `) WHERE value IS NOT NULL)`
}

func (a *Arguments) addJSON(value any) string {
	return a.Add(db.JSON(value))
}

// Condition is the SQL that says whether a listed row of sessions meets the filter, its cursor and limit aside.
// It adds its arguments to those that the statement has already.
func (t *Tx) Condition(f Filter, args *Arguments) (string, error) {
	all := []string{"TRUE"}
	if len(f.Among) > fewKeys {
		// The plus has SQLite walk the list's index, and not fetch and sort every one of them.
		all = append(all, `+sessions.key IN `+args.addList(f.Among))
	} else if f.Among != nil {
		all = append(all, `sessions.key IN `+args.addList(f.Among))
	}
	if len(f.NotAmong) > 0 {
		all = append(all, `sessions.key NOT IN `+args.addList(f.NotAmong))
	}
	if f.IDStart != "" {
		start := args.Add(f.IDStart)
		all = append(all, `sessions.key IN (SELECT key FROM sessions WHERE id >= `+start+` AND id < `+start+` || char(1114111))`)
	}
	if len(f.Query.Filter) == 0 {
		return strings.Join(all, " AND "), nil
	}
	facets, err := t.Facets()
	if err != nil {
		return "", err
	}
	keys := []query.Key{query.Project, query.Agent, query.Machine, query.Model, query.Branch, query.Called, query.File, query.State}
	for _, key := range keys {
		wanted, unwanted := f.Query.Filter.Values(key)
		if wanted != nil {
			all = append(all, `(`+hasAny(key, wanted, facets, f.Now, args)+`)`)
		}
		if unwanted != nil {
			all = append(all, `NOT (`+hasAny(key, unwanted, facets, f.Now, args)+`)`)
		}
	}
	marked, unmarked := f.Query.Filter.Values(query.Is)
	for _, mark := range slices.Sorted(slices.Values(slices.Concat(marked, unmarked))) {
		condition, err := t.isMarked(mark, f.Now, args)
		if err != nil {
			return "", err
		}
		if slices.Contains(marked, mark) {
			all = append(all, `(`+condition+`)`)
		}
		if slices.Contains(unmarked, mark) {
			all = append(all, `NOT (`+condition+`)`)
		}
	}
	during, outside := f.Query.Filter.Periods(f.Now)
	all = append(all, activeInAny(during, args), `NOT `+activeInAny(outside, args))
	return strings.Join(all, " AND "), nil
}

// hasAny is the condition that a session has one of a key's values.
func hasAny(key query.Key, values []string, facets Facets, now time.Time, args *Arguments) string {
	switch key {
	case query.File:
		return editedAny(values, args)
	case query.Called:
		return calledAny(values, args)
	case query.State:
		return inState(query.States(values), now, args)
	default:
		return facets.named(key, values, args)
	}
}

func inState(states []replay.State, now time.Time, args *Arguments) string {
	// The index has the three stored states, which rules most sessions out. An agent can turn running into waiting.
	stored := slices.Clone(states)
	if slices.Contains(states, replay.Waiting) {
		stored = append(stored, replay.Running)
	}
	possible, state := args.addList(stored), stateAfter(args.Add(now.Add(-replay.LiveFor).UnixMilli()))
	const settled = `live_state = quiet_state AND quiet_state = final_state AND live_state NOT IN ('running', 'waiting')`
	// An export that was made in mid-turn is not running now.
	shown := `(SELECT iif(frozen AND state = 'running', '', state) FROM (SELECT ` + state + ` AS state))`
	return `(live_state IN ` + possible + ` OR quiet_state IN ` + possible + ` OR final_state IN ` + possible + `)
		AND (` + settled + ` OR ` + shown + ` IN ` + args.addList(states) + `)`
}

// isMarked is the condition for a value of is:.
func (t *Tx) isMarked(mark string, now time.Time, args *Arguments) (string, error) {
	switch mark {
	case query.Starred:
		return `starred`, nil
	case query.Archived:
		return `archived`, nil
	case query.NeedsYou:
		attention, err := t.Attention(now)
		return `sessions.key IN ` + args.addList(Keys(attention.Needing)), err
	default:
		return t.isUnread(now, args)
	}
}
