package store

import (
	"database/sql"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// family is a session's own id, which its subagents name as their parent.
type family struct {
	machine   archive.Machine
	agent, id string
}

type member struct {
	key, parentKey int64
	path           string
}

func (b *Batch) members(column string, f family) ([]member, error) {
	query := `SELECT key, coalesce(parent_key, 0), ` + shownPath +
		` FROM sessions WHERE ` + column + ` = ? AND agent = ? AND machine = ? ORDER BY key`
	return db.Collect(b.SQL, query, db.Args(f.id, f.agent, string(f.machine)), func(rows *sql.Rows, m *member) error {
		return rows.Scan(&m.key, &m.parentKey, &m.path)
	})
}

// linkFamilies links subagents to their parents, whichever was read first,
// and gives each parent the tokens and the clock of them all.
func (b *Batch) linkFamilies() error {
	for f, lostOne := range b.families {
		children, err := b.members("parent_id", f)
		if err != nil {
			return err
		}
		// Most sessions have no subagent.
		if len(children) == 0 && !lostOne {
			continue
		}
		if err := b.linkFamily(f, children); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) linkFamily(f family, children []member) error {
	parents, err := b.members("own_id", f)
	if err != nil || len(parents) == 0 {
		return err
	}
	for _, child := range children {
		parent := nearest(parents, child)
		if parent == child.parentKey || parent == child.key {
			continue
		}
		b.listChanged = true
		if err := b.SQL.Exec(`UPDATE sessions SET parent_key = ?, revision = ? WHERE key = ?`, parent, b.revision, child.key); err != nil {
			return err
		}
	}
	for _, parent := range parents {
		if err := b.totalFamily(parent.key); err != nil {
			return err
		}
	}
	return nil
}

// nearest picks, among different chats with the parent's id, the one whose file is closest to the child's.
func nearest(parents []member, child member) int64 {
	best, bestShared := int64(0), -1
	for _, parent := range parents {
		shared := 0
		for shared < min(len(parent.path), len(child.path)) && parent.path[shared] == child.path[shared] {
			shared++
		}
		if parent.path == child.path {
			shared++
		}
		if shared > bestShared {
			best, bestShared = parent.key, shared
		}
	}
	return best
}

func (b *Batch) totalFamily(key int64) error {
	const inFamily = ` (key = ?1 OR parent_key = ?1)`
	ledgers, err := db.Collect(b.SQL, `SELECT data FROM `+sessionLedgers+` WHERE`+inFamily+` ORDER BY key <> ?1, own_id`,
		db.Args(key), scanLedger)
	if err != nil {
		return err
	}
	return b.SQL.Exec(`UPDATE sessions SET usage = ?2, revision = ?3,
		(started, updated, added, removed) = (SELECT min(started), max(own_updated), sum(own_added), sum(own_removed)
			FROM sessions WHERE`+inFamily+`) WHERE key = ?1`,
		key, encode(replay.Usages(replay.Totals(ledgers...))), b.revision)
}
