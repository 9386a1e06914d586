package store

import (
	"database/sql"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnfold/replay"
)

// inScope takes the store's scope as ?1.
const inScope = `(?1 IS NULL OR EXISTS (SELECT 1 FROM json_each(?1) AS root
	WHERE sessions.path = root.value OR sessions.path > root.value || '` + string(filepath.Separator) + `'
		AND sessions.path < root.value || '` + string(filepath.Separator+1) + `'))`

// listed leaves out subagents, unless their parent is missing, and files with no turn.
const listed = `parent_key IS NULL AND all_turns > 0`

func encodeScope(paths []string) any {
	if len(paths) == 0 {
		return nil
	}
	trimmed := make([]string, len(paths))
	for i, path := range paths {
		trimmed[i] = strings.TrimSuffix(path, string(filepath.Separator))
	}
	encoded, _ := json.Marshal(trimmed)
	return string(encoded)
}

// Filter narrows the list. Zero fields do not.
type Filter struct {
	Project, Agent, Model, Branch string
	// From and Until bound the time of the last activity. Until is exclusive.
	From, Until time.Time
	Starred     bool
	// States are those that the last turn may be in at Now.
	States []replay.State
	Now    time.Time
	// After is the last session of the page before.
	After Cursor
	Limit int
}

// Cursor is a place in the list.
type Cursor struct{ Updated, Key int64 }

// Cursor is the session's place in the list.
func (s *Session) Cursor() Cursor { return Cursor{s.UpdatedAt, s.key} }

// List returns sessions, newest first.
func (v *View) List(f Filter) ([]*Session, error) {
	from, until, limit, states := int64(math.MinInt64), Cursor{Updated: math.MaxInt64}, -1, ""
	if !f.From.IsZero() {
		from = f.From.UnixMilli()
	}
	if !f.Until.IsZero() {
		until.Updated = f.Until.UnixMilli()
	}
	if f.After.Key != 0 && f.After.Updated < until.Updated {
		until = f.After
	}
	if f.Limit > 0 {
		limit = f.Limit
	}
	for _, state := range f.States {
		states += " " + string(state) + " "
	}
	return v.sessions(`WHERE `+listed+` AND updated >= ?2 AND (updated, key) < (?3, ?4)
		AND ?5 IN ('', project) AND ?6 IN ('', agent, agent_name) AND ?7 IN ('', branch) AND starred >= ?8
		AND (?9 = '' OR instr(models, char(10) || ?9 || char(10)))
		AND (?10 = '' OR instr(?10, ' ' || iif(updated > ?11, live_state, quiet_state) || ' '))
		AND `+inScope+` ORDER BY updated DESC, key DESC LIMIT ?12`,
		v.store.scope, from, until.Updated, until.Key, f.Project, f.Agent, f.Branch, f.Starred, f.Model,
		states, f.Now.Add(-replay.LiveFor).UnixMilli(), limit)
}

// Facets is what the list can be filtered by.
type Facets struct {
	Sessions                           int
	Projects, Agents, Models, Branches []string

	revision int64
}

// Facets returns the values that listed sessions have. The result is shared.
func (v *View) Facets() (Facets, error) {
	s := v.store
	var facets Facets
	if err := v.get(`SELECT list_revision FROM counters`, nil, &facets.revision); err != nil {
		return facets, err
	}
	s.mutex.Lock()
	cached := s.facets
	s.mutex.Unlock()
	if cached.revision == facets.revision {
		return cached, nil
	}
	projects, agents, models, branches := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	err := v.each(`SELECT count(*), project, agent_name, models, branch FROM sessions NOT INDEXED WHERE `+listed+` AND `+inScope+` GROUP BY 2, 3, 4, 5`,
		args(s.scope), func(rows *sql.Rows) error {
			var count int
			var project, agent, used, branch string
			err := rows.Scan(&count, &project, &agent, &used, &branch)
			facets.Sessions += count
			projects[project], agents[agent], branches[branch] = true, true, true
			for model := range strings.SplitSeq(used, "\n") {
				models[model] = true
			}
			return err
		})
	if err != nil {
		return facets, err
	}
	facets.Projects, facets.Agents, facets.Models, facets.Branches = sortedNames(projects), sortedNames(agents), sortedNames(models), sortedNames(branches)
	s.mutex.Lock()
	s.facets = facets
	s.mutex.Unlock()
	return facets, nil
}

func sortedNames(set map[string]bool) []string {
	delete(set, "")
	return slices.SortedFunc(maps.Keys(set), func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
}
