package store

import (
	"database/sql"
	"encoding/json"
	"sync"

	"turnfold/store/db"
)

// facetCounts keeps the sessions grouped by what the menus count, so that a change costs only the rows that changed.
type facetCounts struct {
	mutex                  sync.Mutex
	revision, listRevision int64
	groups                 map[facetValues]*group
	groupOf                map[int64]*group
	facets                 Facets
}

type facetValues struct {
	role                                             int
	project, agentID, agent, branch, machine, models string
}

type group struct {
	facetValues
	size int
}

// The roles, as roleOf numbers them.
const (
	hidden = iota
	inList
	turnless
	delegated
)

const (
	roleOf = `CASE WHEN NOT ` + inScope + ` THEN 0 WHEN parent_key IS NOT NULL THEN 3 WHEN all_turns = 0 THEN 2
		ELSE duplicate_of IS NULL END`
	traitsAndKeys = `, project, agent, agent_name, branch, machine, models, json_group_array(key) FROM sessions `
	byTraits      = ` GROUP BY 1, 2, 3, 4, 5, 6, 7`

	changedGroups = `SELECT ` + roleOf + traitsAndKeys + `INDEXED BY sessions_by_revision WHERE revision > ?2` + byTraits
	// allGroups names only columns that its indexes hold, but for the few sessions with no turn.
	allGroups = `SELECT duplicate_of IS NULL AND ` + inScope + traitsAndKeys +
		`INDEXED BY sessions_listed WHERE parent_key IS NULL AND all_turns > 0` + byTraits + `
		UNION ALL SELECT 2 * ` + inScope + traitsAndKeys +
		`INDEXED BY sessions_without_turns WHERE parent_key IS NULL AND all_turns = 0` + byTraits + `
		UNION ALL SELECT 3 * ` + inScope + `, '', '', '', '', '', models, json_group_array(key) FROM sessions
		INDEXED BY sessions_by_parent_key WHERE parent_key IS NOT NULL GROUP BY 1, models`
)

func (c *facetCounts) update(t *Tx) error {
	var revision int64
	var sessions int
	if err := t.SQL.Get(`SELECT revision, (SELECT count(*) FROM sessions) FROM state`, nil, &revision, &sessions); err != nil {
		return err
	}
	if c.revision > 0 {
		if err := c.read(t, changedGroups, c.revision); err != nil {
			return err
		}
	}
	// A deleted session leaves no row to read, and shows only in the count.
	if c.revision == 0 || len(c.groupOf) != sessions {
		c.revision, c.groups, c.groupOf = 0, map[facetValues]*group{}, make(map[int64]*group, sessions)
		if err := c.read(t, allGroups); err != nil {
			return err
		}
	}
	c.revision = revision
	return nil
}

func (c *facetCounts) read(t *Tx, query string, args ...any) error {
	return t.SQL.Each(query, append(db.Args(t.cache.scope), args...), func(rows *sql.Rows) error {
		var of facetValues
		var encoded []byte
		if err := rows.Scan(&of.role, &of.project, &of.agentID, &of.agent, &of.branch, &of.machine, &of.models, &encoded); err != nil {
			return err
		}
		var keys []int64
		err := json.Unmarshal(encoded, &keys)
		for _, key := range keys {
			c.move(key, of)
		}
		return err
	})
}

func (c *facetCounts) move(key int64, to facetValues) {
	if former := c.groupOf[key]; former != nil {
		if former.size--; former.size == 0 {
			delete(c.groups, former.facetValues)
		}
	}
	g := c.groups[to]
	if g == nil {
		g = &group{facetValues: to}
		c.groups[to] = g
	}
	g.size++
	c.groupOf[key] = g
}
