package search

import (
	"context"

	"turnfold/store"
	"turnfold/store/db"
)

// changedSessions are those whose titles have not been compared with the ones that search has.
const changedSessions = ` FROM sessions INDEXED BY sessions_by_revision LEFT JOIN titles ON session = key
	WHERE revision > (SELECT titled FROM state)`

// noteTitles gives each new title an id among the chunks', so that it is indexed as they are.
func (ix *Index) noteTitles(ctx context.Context) error {
	// A few sessions are cheaper to compare again and again than a write is.
	const query = `SELECT count(*) > 100 OR total(title IS NOT text) > 0` + changedSessions
	due, err := store.Get(ctx, ix.Cache, func(t *store.Tx) (bool, error) { return db.First(t.SQL, query, nil, db.ScanOne[bool]) })
	if err != nil || !due {
		return err
	}
	return ix.Cache.Write(ctx, func(b *store.Batch) error {
		keys, err := db.Numbers(b.SQL, `SELECT group_concat(key)`+changedSessions+` AND title IS NOT text`)
		if err != nil {
			return err
		}
		list := db.JSON(keys)
		if err := b.SQL.Exec(`DELETE FROM titles WHERE session IN (SELECT value FROM json_each(?))`, list); err != nil {
			return err
		}
		const insert = `INSERT INTO titles SELECT ?2 + list.key, value, title
			FROM json_each(?1) AS list CROSS JOIN sessions ON sessions.key = value`
		if err := b.SQL.Exec(insert, list, b.TakeIDs(len(keys))); err != nil {
			return err
		}
		return b.SQL.Exec(`UPDATE state SET titled = revision`)
	})
}
