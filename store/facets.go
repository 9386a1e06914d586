package store

import (
	"database/sql"
	"maps"
	"slices"
	"strings"

	"turnfold/store/db"
)

// Facets is what the list can be filtered by.
type Facets struct {
	Sessions                           int
	Projects, Agents, Models, Branches []string

	revision int64
}

// Facets returns the values that listed sessions have. The result is shared.
func (t *Tx) Facets() (Facets, error) {
	c := t.cache
	var facets Facets
	if err := t.SQL.Get(`SELECT list_revision FROM state`, nil, &facets.revision); err != nil {
		return facets, err
	}
	c.mutex.Lock()
	cached := c.facets
	c.mutex.Unlock()
	if cached.revision == facets.revision {
		return cached, nil
	}
	projects, agents, models, branches := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	err := t.SQL.Each(`SELECT count(*), project, agent_name, models, branch FROM sessions NOT INDEXED WHERE `+listed+` AND `+inScope+` GROUP BY 2, 3, 4, 5`,
		db.Args(c.scope), func(rows *sql.Rows) error {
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
	c.mutex.Lock()
	c.facets = facets
	c.mutex.Unlock()
	return facets, nil
}

func sortedNames(set map[string]bool) []string {
	delete(set, "")
	return slices.SortedFunc(maps.Keys(set), func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
}
