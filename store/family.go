package store

import (
	"database/sql"

	"turnfold/replay"
)

// family is a session's own id, which its subagents name as their parent.
type family struct{ agent, id string }

type member struct {
	key, parentKey int64
	path           string
	superseded     bool
}

func (b *Batch) members(column string, f family) ([]member, error) {
	return collect(b.transaction, `SELECT key, coalesce(parent_key, 0), path, superseded FROM sessions WHERE `+column+` = ? AND agent = ? ORDER BY superseded, key`,
		args(f.id, f.agent), func(rows *sql.Rows, m *member) error { return rows.Scan(&m.key, &m.parentKey, &m.path, &m.superseded) })
}

// settleFamilies links subagents to their parents, whichever was read first,
// and gives each parent the tokens and the clock of them all.
func (b *Batch) settleFamilies() error {
	var ids []string
	for f := range b.families {
		ids = append(ids, f.id)
	}
	// Most sessions have no subagent.
	families, err := collect(b.transaction, `SELECT DISTINCT agent, parent_id FROM sessions WHERE parent_id IN (SELECT CAST(unhex(value) AS TEXT) FROM json_each(?))`,
		args(hexList(ids)), func(rows *sql.Rows, f *family) error { return rows.Scan(&f.agent, &f.id) })
	if err != nil {
		return err
	}
	for _, f := range families {
		children, err := b.members("parent_id", f)
		if err != nil {
			return err
		}
		parents, err := b.members("own_id", f)
		for i := 0; err == nil && len(parents) > 0 && i < len(children); i++ {
			if parent := nearest(parents, children[i]); parent != children[i].parentKey && parent != children[i].key {
				b.listChanged = true
				err = b.exec(`UPDATE sessions SET parent_key = ? WHERE key = ?`, parent, children[i].key)
			}
		}
		for i := 0; err == nil && i < len(parents); i++ {
			err = b.totalFamily(parents[i].key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nearest picks, among copies of a parent, the one whose file is closest to the child's.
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
	ledgers, err := collect(b.transaction, `SELECT data FROM `+sessionLedgers+` WHERE`+inFamily+` ORDER BY key <> ?1, own_id`, args(key), scanLedger)
	if err != nil {
		return err
	}
	return b.exec(`UPDATE sessions SET usage = ?2, revision = ?3, updated = (SELECT max(own_updated) FROM sessions WHERE`+inFamily+`) WHERE key = ?1`,
		key, encode(replay.Usages(replay.Totals(ledgers...))), b.revision)
}
