package store

import (
	"database/sql"
	"encoding/json"
	"math"
	"path/filepath"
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

// Neighbours returns the ids of the sessions on each side of this one in the list, or "".
func (v *View) Neighbours(session *Session) (newer, older string, err error) {
	var before, after sql.NullString
	const others = `(SELECT id FROM sessions WHERE ` + listed + ` AND ` + inScope + ` AND (updated, key) `
	err = v.get(`SELECT `+others+`> (?2, ?3) ORDER BY updated, key LIMIT 1), `+others+`< (?2, ?3) ORDER BY updated DESC, key DESC LIMIT 1)`,
		args(v.store.scope, session.UpdatedAt, session.key), &before, &after)
	return before.String, after.String, err
}

// WithSkips lists the sessions that hold damaged or unknown records, newest first.
func (v *View) WithSkips() ([]*Session, error) {
	return v.sessions(`WHERE skipped > 0 AND `+inScope+` ORDER BY updated DESC`, v.store.scope)
}

// Holds says whether any session is stored from a file, or from under a folder.
func (v *View) Holds(path string) (found bool, err error) {
	err = v.get(`SELECT EXISTS (SELECT 1 FROM sessions WHERE `+inScope+`)`, args(encodeScope([]string{path})), &found)
	return found, err
}
