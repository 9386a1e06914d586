package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/search/query"
)

// pathInScope and inScope take the cache's scope as ?1. A session is in it if any of its copies is, or was dropped on the page.
const (
	pathInScope = `(?1 IS NULL OR EXISTS (SELECT 1 FROM (SELECT value AS root FROM json_each(?1)) WHERE path = root
		OR path > root || '` + string(filepath.Separator) + `' AND path < root || '` + string(filepath.Separator+1) + `'))`
	inScope = `(?1 IS NULL OR EXISTS (SELECT 1 FROM copies JOIN versions held ON held.id = copies.version
		WHERE copies.session = sessions.key AND (held.dropped OR ` + pathInScope + `)))`
)

// listed leaves out subagents, unless their parent is missing, files with no turn, and duplicates on other machines.
const listed = `parent_key IS NULL AND all_turns > 0 AND duplicate_of IS NULL`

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

// Cursor is a place in the list.
type Cursor struct{ Updated, Key int64 }

// Cursor is the session's place in the list.
func (s *Session) Cursor() Cursor { return Cursor{s.UpdatedAt, s.Key} }

// List returns sessions, newest first.
func (t *Tx) List(f Filter) ([]*Session, error) {
	args := Arguments{t.cache.scope}
	matches, err := t.Condition(f, &args)
	if err != nil {
		return nil, err
	}
	if f.After.Key != 0 {
		matches += ` AND (updated, key) < (` + args.Add(f.After.Updated) + `, ` + args.Add(f.After.Key) + `)`
	}
	limit := args.Add(cmp.Or(f.Limit, -1))
	candidates := listed
	// A subagent can be starred too, and must be found again.
	if marks, _ := f.Query.Filter.Values(query.Is); slices.Contains(marks, query.Starred) {
		candidates = `all_turns > 0`
	}
	return t.sessions(`WHERE `+candidates+` AND `+matches+` AND `+inScope+` ORDER BY updated DESC, key DESC LIMIT `+limit, args...)
}

// Turnless returns the sessions that spent something and are not in the list, since they have no turn. The newest are first.
func (t *Tx) Turnless(f Filter) ([]*Session, error) {
	args := Arguments{t.cache.scope, encode(replay.Usages{}), cmp.Or(f.Limit, -1)}
	matches, err := t.Condition(f, &args)
	if err != nil {
		return nil, err
	}
	return t.sessions(`WHERE key IN (SELECT key FROM sessions INDEXED BY sessions_without_turns WHERE parent_key IS NULL AND all_turns = 0)
		AND duplicate_of IS NULL AND usage <> ?2 AND `+matches+` AND `+inScope+` ORDER BY updated DESC, key DESC LIMIT ?3`, args...)
}

// Matching returns the keys of the sessions that the filter lets through, in no order, and whether in scope or not.
// It leaves out subagents but not sessions with no turn, which can have a cost.
func (t *Tx) Matching(f Filter) ([]int64, error) {
	args := Arguments{}
	matches, err := t.Condition(f, &args)
	if err != nil {
		return nil, err
	}
	return db.Numbers(t.SQL, `SELECT group_concat(key) FROM (
		SELECT key FROM sessions INDEXED BY sessions_listed WHERE `+listed+` AND `+matches+`
		UNION ALL SELECT key FROM sessions INDEXED BY sessions_without_turns
			WHERE parent_key IS NULL AND all_turns = 0 AND `+matches+`)`, args...)
}

// Neighbours returns the ids of the sessions on each side of this one in the filtered list, or "".
func (t *Tx) Neighbours(session *Session, f Filter) (newer, older string, err error) {
	args := Arguments{t.cache.scope, session.UpdatedAt, session.Key}
	matches, err := t.Condition(f, &args)
	if err != nil {
		return "", "", err
	}
	var before, after sql.NullString
	others := `(SELECT id FROM sessions WHERE ` + listed + ` AND ` + matches + ` AND ` + inScope + ` AND (updated, key) `
	nearest := `SELECT ` + others + `> (?2, ?3) ORDER BY updated, key LIMIT 1), ` +
		others + `< (?2, ?3) ORDER BY updated DESC, key DESC LIMIT 1)`
	err = t.SQL.Get(nearest,
		args, &before, &after)
	return before.String, after.String, err
}

// WithSkips lists the sessions that hold damaged or unknown records, newest first. A limit of 0 is none.
func (t *Tx) WithSkips(limit int) ([]*Session, error) {
	return t.sessions(`WHERE skipped > 0 AND `+inScope+` ORDER BY updated DESC LIMIT ?2`, t.cache.scope, cmp.Or(limit, -1))
}

// RankFacts is what search ranks a session by, besides its text.
type RankFacts struct {
	// Parent is 0 unless it is a subagent. Size is in bytes of events.
	Key, Parent, Updated, Size int64
	HasTurns                   bool
}

// ChangedSince lists the sessions in scope that have changed since a revision.
func (t *Tx) ChangedSince(revision int64) ([]RankFacts, error) {
	const query = `SELECT key, coalesce(parent_key, 0), updated, (SELECT coalesce(sum(size), 0) FROM chunks WHERE session = key),
		all_turns > 0 AND duplicate_of IS NULL FROM sessions WHERE revision > ?2 AND `
	return db.Collect(t.SQL, query+inScope, db.Args(t.cache.scope, revision), func(rows *sql.Rows, s *RankFacts) error {
		return rows.Scan(&s.Key, &s.Parent, &s.Updated, &s.Size, &s.HasTurns)
	})
}
