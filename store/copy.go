package store

import (
	"database/sql"
	"slices"

	"turnfold/store/archive"
	"turnfold/store/db"
)

// superseded says of a row of copies c and versions v that its source has had the chat in another form since.
const superseded = `(retired OR EXISTS (SELECT 1 FROM copies later JOIN versions ON id = later.version
	WHERE later.session = c.session AND source = v.source AND id > v.id AND later.turns > 0))`

// bestFirst ranks copies c of versions v. What an agent has last written comes before what it wrote over.
// Then comes its own file before what it printed or its driver kept, the copy that goes on longest, an original before its
// export, the fullest, and one that can still grow.
const bestFirst = ` ORDER BY turns = 0, ` + superseded + `, relayed IS NOT NULL, streamed,
	newest DESC, frozen, weight DESC, present DESC, dropped, source, v.id DESC`

// RankedVersions lists the versions that hold a session, best first.
func (t *Tx) RankedVersions(session int64) ([]int64, error) {
	const query = `SELECT v.id FROM copies c JOIN versions v ON v.id = c.version WHERE session = ?` + bestFirst
	return db.Collect(t.SQL, query, db.Args(session), db.ScanOne[int64])
}

// reconcileCopies brings a session in line with its copies, after one has come, gone or changed.
func (b *Batch) reconcileCopies(session int64) error {
	if err := b.dropCovered(session); err != nil {
		return err
	}
	ranked, err := b.RankedVersions(session)
	if err != nil {
		return err
	}
	if len(ranked) == 0 {
		return b.deleteSession(session)
	}
	var shown int64
	err = b.SQL.Get(`UPDATE sessions SET revision = ?2,
		archived = (SELECT NOT min(dropped) AND NOT max(present) FROM copies JOIN versions v ON v.id = copies.version WHERE session = ?1)
		WHERE key = ?1 RETURNING version`, db.Args(session, b.revision), &shown)
	if err != nil || ranked[0] == shown {
		return err
	}
	// Reading the better copy makes it the one that is shown.
	b.rereadDue = true
	return b.SQL.Exec(`UPDATE versions SET stamp = '' WHERE id = ? AND problem = ''`, ranked[0])
}

// dropCovered forgets the copies that were written over and hold nothing of their own.
// Each version of a relayed copy differs from the original in the same ways, so its newest stands for all.
func (b *Batch) dropCovered(session int64) error {
	type covered struct {
		version int64
		isLog   bool
	}
	const query = `SELECT v.id, offset > 0 FROM copies c JOIN versions v ON v.id = c.version
		WHERE session = ?1 AND NOT retired AND ` + superseded + `
		AND v.id <> (SELECT version FROM sessions WHERE key = ?1) 
		AND (NOT EXISTS (SELECT 1 FROM chunks WHERE session = ?1 AND version = v.id)
			OR relayed IS NOT NULL AND EXISTS (SELECT 1 FROM copies WHERE session = ?1 AND relayed IS NULL))`
	all, err := db.Collect(b.SQL, query, db.Args(session), func(rows *sql.Rows, c *covered) error { return rows.Scan(&c.version, &c.isLog) })
	if err != nil {
		return err
	}
	for _, c := range all {
		if err := b.deleteCopy(session, c.version); err != nil {
			return err
		}
		// A log file is seldom rewritten, so a better reader can afford to look at all its versions again.
		if version, err := b.Archive.Version(c.version); err != nil {
			return err
		} else if c.isLog && version.Source.Kind != archive.Rows {
			continue
		}
		if err := b.Archive.MarkCovered(c.version, session); err != nil {
			return err
		}
	}
	return nil
}

// reconcileAll reconciles the copies of the sessions that a query lists.
func (b *Batch) reconcileAll(query string, args ...any) error {
	sessions, err := db.Collect(b.SQL, query, args, db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, session := range sessions {
		if err := b.reconcileCopies(session); err != nil {
			return err
		}
	}
	return nil
}

// dropCopies removes the copies that a version no longer holds: all but those of the given sessions.
func (b *Batch) dropCopies(version int64, kept []int64) error {
	sessions, err := db.Collect(b.SQL, `SELECT session FROM copies WHERE version = ?`, db.Args(version), db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, session := range sessions {
		if slices.Contains(kept, session) {
			continue
		}
		if err := b.deleteCopy(session, version); err != nil {
			return err
		}
		if err := b.reconcileCopies(session); err != nil {
			return err
		}
	}
	return nil
}

// deleteCopy takes the copy's own chunks with it. No foreign key can, since those of the shown copy have version 0.
func (b *Batch) deleteCopy(session, version int64) error {
	if err := b.SQL.Exec(`DELETE FROM copies WHERE session = ? AND version = ?`, session, version); err != nil {
		return err
	}
	_, err := b.replaceChunks(session, version, nil, false)
	return err
}
