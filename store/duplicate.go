package store

import (
	"database/sql"
	"slices"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// A chat can be on two machines: copied there, or in a home folder that they share. A feed may not add to another machine's
// session, so each has its own, and a fed one is left out of lists and totals for as long as it is a mere duplicate.

// namesake is one of the sessions that different machines have under one id.
type namesake struct {
	key, duplicateOf, started int64
	machine                   archive.Machine
	// marked says that the user has starred or named it.
	marked bool
	// chunks include its subagents'.
	chunks []Chunk
	marks  markSet
}

func (n namesake) holds(other namesake) bool {
	return !slices.ContainsFunc(other.chunks, func(c Chunk) bool { return !n.marks.holdsAll(c) })
}

// standsFor says whether n can be shown in place of a fed session. Another feed can only if it has nothing of its own either.
func (n namesake) standsFor(fed namesake, globalID bool) bool {
	if n.machine == fed.machine || !globalID && n.started != fed.started || !n.holds(fed) {
		return false
	}
	return n.machine == "" || n.key < fed.key && n.duplicateOf == 0 && fed.holds(n)
}

// markDuplicates looks again at the sessions that this batch has changed. It costs one statement where no machine feeds.
func (b *Batch) markDuplicates() error {
	if len(b.families) == 0 {
		return nil
	}
	if err := b.SQL.Get(`SELECT 1 FROM sessions WHERE machine <> '' LIMIT 1`, nil, new(int)); err != nil {
		return db.IgnoreNotFound(err)
	}
	for f := range b.families {
		if err := b.markDuplicatesOf(f); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) markDuplicatesOf(f family) error {
	all, err := b.namesakes(f)
	if err != nil {
		return err
	}
	for i, session := range all {
		var original int64
		at := slices.IndexFunc(all, func(n namesake) bool { return n.standsFor(session, archive.IsGlobal(replay.Head{ID: f.id})) })
		if at >= 0 && session.machine != "" && !session.marked {
			original = all[at].key
		}
		if original == 0 && session.duplicateOf == 0 {
			continue
		}
		all[i].duplicateOf, b.listChanged = original, b.listChanged || original != session.duplicateOf
		const mark = `UPDATE sessions SET duplicate_of = nullif(?2, 0), revision = ?3 WHERE key = ?1 OR parent_key = ?1`
		if err := b.SQL.Exec(mark, session.key, original, b.revision); err != nil {
			return err
		}
	}
	return nil
}

// namesakes gives their content only if they are on several machines.
func (b *Batch) namesakes(f family) ([]namesake, error) {
	const query = `SELECT key, coalesce(duplicate_of, 0), started, machine, starred OR name IS NOT NULL FROM sessions
		WHERE own_id = ? AND agent = ? AND parent_key IS NULL ORDER BY key`
	all, err := db.Collect(b.SQL, query, db.Args(f.id, f.agent), func(rows *sql.Rows, n *namesake) error {
		return rows.Scan(&n.key, &n.duplicateOf, &n.started, &n.machine, &n.marked)
	})
	if err != nil || !slices.ContainsFunc(all, func(n namesake) bool { return n.machine != all[0].machine }) {
		return all, err
	}
	for i, n := range all {
		chunks, err := b.listChunks(`version = 0 AND session IN (SELECT key FROM sessions WHERE key = ?1 OR parent_key = ?1)`, n.key)
		if err != nil {
			return nil, err
		}
		all[i].chunks, all[i].marks = chunks, marksOf(chunks...)
	}
	return all, nil
}

// WithDuplicates adds to the keys of a session and its subagents those of the duplicates that it stands for.
func (t *Tx) WithDuplicates(kept archive.Tx, chat archive.Chat) ([]int64, error) {
	keys, err := t.Family(kept, chat)
	if err != nil {
		return nil, err
	}
	duplicates, err := db.Collect(t.SQL, `SELECT key FROM sessions WHERE duplicate_of = ?`, db.Args(chat.Key), db.ScanOne[int64])
	return append(keys, duplicates...), err
}
