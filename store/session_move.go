package store

import "slices"

// archive marks the sessions that have left their file. One that has a copy was
// moved while its old name was still taken, as between disks, and the copy became
// a second session; the two are joined. A dropped file has no source, and counts as no copy.
func (b *Batch) archive(where string, values ...any) error {
	gone, err := b.sessions(`WHERE NOT archived AND `+where, values...)
	for i := 0; err == nil && i < len(gone); i++ {
		err = b.exec(`UPDATE sessions SET archived = 1, revision = ? WHERE key = ?`, b.revision, gone[i].key)
		if err == nil && gone[i].AllTurns > 0 {
			err = b.followCopy(gone[i])
		}
	}
	return err
}

func (b *Batch) followCopy(old *Session) error {
	copies, err := b.sessions(`WHERE own_id = ?2 AND agent = ?3 AND origin = ?4 AND path <> ?5 AND NOT archived
		AND path IN (SELECT path FROM sources) AND `+inScope, b.store.scope, old.Head.ID, old.Agent, int64(old.Origin), old.Path)
	i := slices.IndexFunc(copies, func(s *Session) bool { return s.FrozenAt == old.FrozenAt })
	if err != nil || i < 0 {
		return err
	}
	heir := copies[i].key
	if holds, err := b.holdsAllTurns(heir, old.key); err != nil || !holds {
		return err
	}
	if err := b.inherit(heir, old.key); err != nil {
		return err
	}
	if err := b.deleteSession(old.key); err != nil {
		return err
	}
	b.families[family{old.Agent, old.Head.ID}] = true
	b.families[family{old.Agent, old.Parent}] = true
	// The id with no suffix is the one that survives.
	return b.exec(`UPDATE sessions SET id = min(id, ?), revision = ? WHERE key = ?`, old.ID, b.revision, heir)
}
