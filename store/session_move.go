package store

import "slices"

// followCopies finishes a move that was made by copying and then deleting, as
// one between disks is. The copy was read while both files were there, and so
// became a second session. A dropped file has no source, and counts as no copy.
func (b *Batch) followCopies(gonePath string) error {
	gone, err := b.sessions(`WHERE path = ? AND NOT archived AND all_turns > 0`, gonePath)
	for i := 0; err == nil && i < len(gone); i++ {
		err = b.followCopy(gone[i])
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
