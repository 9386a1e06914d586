package store

import (
	"context"
	"database/sql"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// A cache that is opened with no archive mirrors sessions that are kept elsewhere, so that they can be listed and searched
// as the user's own are. Only Mirror and Unmirror write its sessions.

// MirrorDraft is a session and its subagents, laid out for Batch.Mirror.
type MirrorDraft struct {
	drafts  []*Draft
	project string
	edition int64
}

// LayOutMirror takes a session whose ID, and whose subagents' IDs, no other has. It is listed at the time that it last changed.
func LayOutMirror(session *replay.Transcript, changed, edition int64) (MirrorDraft, error) {
	m := MirrorDraft{edition: edition}
	for i, transcript := range append([]*replay.Transcript{session}, session.Subagents...) {
		// Its folder is another machine's, and it has no use for images.
		d := NewDraft(archive.Identity{}, func(archive.Hash) bool { return true }, func(string) string { return "" })
		for seq := range transcript.Events {
			if err := d.Add(&transcript.Events[seq]); err != nil {
				return m, err
			}
		}
		head := transcript.Head
		if head.Leaf, head.Relayed, head.UpdatedAt = "", false, changed; i > 0 {
			head.Parent = session.ID
		}
		d.active.add(changed)
		if err := d.Close(head); err != nil {
			return m, err
		}
		m.drafts = append(m.drafts, d)
	}
	m.project = (&replay.Session{Summary: m.drafts[0].builder.Summary}).Project()
	return m, nil
}

// Mirror adds a session, and returns its key.
func (b *Batch) Mirror(m MirrorDraft) (int64, error) {
	first, err := db.First(b.SQL, `SELECT coalesce(max(key), 0) + 1 FROM sessions`, nil, db.ScanOne[int64])
	if err != nil {
		return 0, err
	}
	b.listChanged = true
	for i, d := range m.drafts {
		chat := archive.Chat{Key: first + int64(i), ID: d.Head.ID, Seen: replay.ReachBefore(d.builder.Summary.AllTurns)}
		// Everyone has a clone of their own, so a project goes by its name alone.
		if m.project != "" {
			chat.Repository = "/" + m.project
		}
		if err := b.saveSession(chat, archive.Version{Source: archive.Source{Dropped: true}}, d, m.edition); err != nil {
			return 0, err
		}
		if err := b.insertChunks(chat.Key, d.chunks); err != nil {
			return 0, err
		}
		if err := b.saveTurns(chat.Key, d, nil); err != nil {
			return 0, err
		}
	}
	return first, nil
}

// Unmirror removes a session and its subagents. Their words stay in the index until search drops them.
func (b *Batch) Unmirror(id string) error {
	b.listChanged, b.placesChanged = true, true
	return b.SQL.Exec(`DELETE FROM sessions WHERE id = ?1 OR parent_id = ?1`, id)
}

// MirrorEntry is what a cache has of a session that it mirrors.
type MirrorEntry struct{ Key, Edition int64 }

// Mirrors returns them by their sessions' ids.
func (c *Cache) Mirrors(ctx context.Context) (map[string]MirrorEntry, error) {
	byID := map[string]MirrorEntry{}
	return byID, c.Read(ctx, func(t *Tx) error {
		return t.SQL.Each(`SELECT id, key, edition FROM sessions WHERE parent_id IS NULL`, nil, func(rows *sql.Rows) error {
			var id string
			var m MirrorEntry
			err := rows.Scan(&id, &m.Key, &m.Edition)
			byID[id] = m
			return err
		})
	})
}
