package store

import (
	"cmp"
	"database/sql"
	"slices"

	"turnfold/replay/formats"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Position returns where reading a version stopped, and whether today's readers have read all that the archive has of it.
func (t *Tx) Position(version archive.Version) (at formats.Position, current bool, err error) {
	var state []byte
	err = t.SQL.Get(`SELECT format, offset, state FROM versions WHERE id = ? AND digest = ? AND stamp = ?`,
		db.Args(version.ID, version.Digest, Stamp), &at.Format, &at.Offset, &state)
	if err != nil {
		return formats.Position{}, false, db.IgnoreNotFound(err)
	}
	if at.State, err = decompress(state, nil); err != nil || state == nil {
		return formats.Position{}, true, nil //nolint:nilerr // without its state, the version is read from the start
	}
	return at, true, nil
}

// Backlog lists the versions that today's readers have not read as they now are, newest first.
func (t *Tx) Backlog() ([]archive.Version, error) {
	digests := map[int64]int64{}
	err := t.SQL.Each(`SELECT id, digest FROM versions WHERE stamp = ?`, db.Args(Stamp), func(rows *sql.Rows) error {
		var id, digest int64
		err := rows.Scan(&id, &digest)
		digests[id] = digest
		return err
	})
	if err != nil {
		return nil, err
	}
	versions, err := archive.Get(t.ctx, t.cache.Archive, archive.Tx.WorthReading)
	versions = slices.DeleteFunc(versions, func(v archive.Version) bool {
		digest, read := digests[v.ID]
		return read && digest == v.Digest
	})
	slices.SortFunc(versions, func(a, b archive.Version) int {
		return cmp.Or(cmp.Compare(b.Modified, a.Modified), cmp.Compare(b.ID, a.ID))
	})
	return versions, err
}

// Epoch changes when Files or Backlog may say something that their last caller cannot know.
func (t *Tx) Epoch() (int64, error) {
	return db.First(t.SQL, `SELECT epoch FROM state`, nil, db.ScanOne[int64])
}

func (b *Batch) saveVersion(c *Change) error {
	v := c.Update.Version
	var state []byte
	if c.Position.State != nil && v.Latest && !v.Source.Gone {
		state = compress(c.Position.State)
	}
	fixed := db.Row{
		{"id", v.ID}, {"source", v.Source.ID}, {"path", v.Source.Path}, {"dropped", v.Source.Dropped},
		{"retired", v.Source.Kind == archive.EarlierEvents},
	}
	return b.SQL.Upsert("versions", fixed, db.Row{
		{"digest", v.Digest}, {"modified", v.Modified}, {"present", v.Present()}, {"stamp", Stamp}, {"problem", c.Problem},
		{"format", c.Position.Format}, {"offset", c.Position.Offset}, {"unfinished", c.Position.Unfinished}, {"state", state},
	})
}

// reread puts a version in the backlog. Its reader's state can quote a chat that has been forgotten, so that goes now.
func (b *Batch) reread(version int64) error {
	b.rereadDue = true
	return b.SQL.Exec(`UPDATE versions SET stamp = '', state = NULL WHERE id = ?`, version)
}

// Invalidate has some sessions read again, and nothing that the cache has of them kept.
func (b *Batch) Invalidate(sessions []int64) error {
	b.rereadDue = true
	for _, session := range sessions {
		if err := b.SQL.Exec(`UPDATE versions SET stamp = '' WHERE id = (SELECT version FROM sessions WHERE key = ?)`, session); err != nil {
			return err
		}
	}
	return nil
}

// deleteVersion follows the archive. A session that showed it goes too, and is read again from its other copies.
func (b *Batch) deleteVersion(version int64) error {
	shown, err := db.Collect(b.SQL, `SELECT key FROM copies JOIN sessions ON key = session
		WHERE copies.version = ?1 AND sessions.version = ?1`,
		db.Args(version), db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, session := range shown {
		b.rereadDue = true
		if err := b.SQL.Exec(`UPDATE versions SET stamp = '' WHERE id IN (SELECT version FROM copies WHERE session = ?)`, session); err != nil {
			return err
		}
		if err := b.deleteSession(session); err != nil {
			return err
		}
	}
	if err := b.dropCopies(version, nil); err != nil {
		return err
	}
	return b.SQL.Exec(`DELETE FROM versions WHERE id = ?`, version)
}

// markAbsent records that the agent has none of a source's versions but the given one.
func (b *Batch) markAbsent(source, but int64) error {
	const query = `UPDATE versions SET present = 0, state = NULL WHERE source = ? AND id <> ? AND present RETURNING id`
	versions, err := db.Collect(b.SQL, query, db.Args(source, but), db.ScanOne[int64])
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := b.SQL.Exec(`DELETE FROM side_files WHERE version = ?`, version); err != nil {
			return err
		}
		if err := b.reconcileAll(`SELECT session FROM copies WHERE version = ?`, version); err != nil {
			return err
		}
	}
	return nil
}
