package store

import (
	"errors"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// shownCopy is what the cache had of a session before a write.
type shownCopy struct {
	version, edition int64
	// stale says that other rules laid it out, or that it is damaged, so that none of it may be kept.
	stale bool
}

// saveCopy stores a draft as one version's copy of a chat: whole if it is the best, and otherwise what the best lacks of it.
func (b *Batch) saveCopy(chat archive.Chat, version archive.Version, d *Draft, stale bool) error {
	var shown shownCopy
	err := b.SQL.Get(`SELECT s.version, edition, coalesce(stamp <> ?, 1)
		FROM sessions s LEFT JOIN versions v ON v.id = s.version WHERE key = ?`,
		db.Args(Stamp, chat.Key), &shown.version, &shown.edition, &shown.stale)
	if errors.Is(err, db.ErrNotFound) {
		return b.saveFirstCopy(chat, version, d)
	}
	if err != nil {
		return err
	}
	shown.stale = shown.stale || stale
	if err := b.rereadIfPartCame(chat.Key, shown.version, version.ID, d); err != nil {
		return err
	}
	if err := b.saveRank(chat.Key, version.ID, d); err != nil {
		return err
	}
	ranked, err := b.RankedVersions(chat.Key)
	switch {
	case err != nil:
		return err
	case d.continues != nil:
		err = b.appendTo(chat, version, d)
	case ranked[0] == version.ID || shown.version == version.ID:
		err = b.replaceShown(chat, version, d, shown)
	default:
		err = b.saveLesserCopy(chat.Key, version.ID, d)
	}
	if err != nil {
		return err
	}
	return b.reconcileCopies(chat.Key)
}

func (b *Batch) saveRank(session, version int64, d *Draft) error {
	var relayed any
	if d.Head.Relayed {
		relayed = string(d.Head.Surface)
	}
	summary := &d.builder.Summary
	return b.SQL.Replace("copies", db.Row{
		{"session", session}, {"version", version}, {"own_id", d.Head.ID}, {"turns", summary.AllTurns}, {"newest", d.newest},
		{"frozen", d.Head.FrozenAt != 0}, {"weight", d.weight}, {"streamed", d.Head.Streamed}, {"files", d.Head.Files},
		{"relayed", relayed}, {"waits", summary.LiveState == replay.Waiting},
	})
}

// rereadIfPartCame has the shown copy read again if the version is a new one, and may be a file that it continues and was read without.
func (b *Batch) rereadIfPartCame(session, shown, version int64, d *Draft) error {
	if d.continues != nil || d.Head.Files > 1 {
		return nil
	}
	err := b.SQL.Get(`SELECT 1 FROM copies WHERE session = ?1 AND version = ?2 AND files > 0
		AND files <= (SELECT count(*) FROM copies WHERE session = ?1)
		AND NOT EXISTS (SELECT 1 FROM copies WHERE session = ?1 AND version = ?3)`, db.Args(session, shown, version), new(int))
	if err != nil {
		return db.IgnoreNotFound(err)
	}
	return b.reread(shown)
}

func (b *Batch) saveFirstCopy(chat archive.Chat, version archive.Version, d *Draft) error {
	b.listChanged = true
	if err := b.saveSession(chat, version, d, b.revision); err != nil {
		return err
	}
	if err := b.saveRank(chat.Key, version.ID, d); err != nil {
		return err
	}
	if err := b.insertChunks(chat.Key, d.chunks); err != nil {
		return err
	}
	return b.saveTurns(chat.Key, d, nil)
}

func (b *Batch) appendTo(chat archive.Chat, version archive.Version, d *Draft) error {
	if err := b.deleteChunk(d.continues.tail); err != nil {
		return err
	}
	if err := b.insertChunks(chat.Key, d.chunks); err != nil {
		return err
	}
	if err := b.saveTurns(chat.Key, d, nil); err != nil {
		return err
	}
	if err := b.saveSession(chat, version, d, d.continues.edition); err != nil {
		return err
	}
	return b.narrowLacking(chat.Key, d.chunks)
}

// replaceShown replaces the shown copy, and writes only what differs from it.
func (b *Batch) replaceShown(chat archive.Chat, version archive.Version, d *Draft, shown shownCopy) error {
	if shown.version != version.ID {
		if err := b.demoteShown(chat.Key, shown.version, version.ID, d); err != nil {
			return err
		}
	}
	written, err := b.replaceChunks(chat.Key, 0, d.chunks, !shown.stale)
	if err != nil {
		return err
	}
	if err := b.replaceTurns(chat.Key, d, !shown.stale); err != nil {
		return err
	}
	if len(written) > 0 {
		shown.edition = b.revision
	}
	if err := b.saveSession(chat, version, d, shown.edition); err != nil {
		return err
	}
	return b.narrowLacking(chat.Key, written)
}

// demoteShown keeps what the copy that was shown holds and its successor lacks.
func (b *Batch) demoteShown(session, former, successor int64, d *Draft) error {
	if _, err := b.replaceChunks(session, successor, nil, false); err != nil {
		return err
	}
	err := b.SQL.Get(`SELECT 1 FROM copies WHERE session = ? AND version = ?`, db.Args(session, former), new(int))
	if err != nil {
		return db.IgnoreNotFound(err)
	}
	chunks, err := b.listChunks(`session = ? AND version = 0`, session)
	if err != nil {
		return err
	}
	return b.keepLacking(session, former, b.compareWith(d.chunks), chunks)
}

func (b *Batch) saveLesserCopy(session, version int64, d *Draft) error {
	// The copy may bring the session into a reader's scope.
	b.listChanged = true
	if err := b.SQL.Exec(`UPDATE sessions SET revision = ? WHERE key = ?`, b.revision, session); err != nil {
		return err
	}
	shown, err := b.listChunks(`session = ? AND version = 0`, session)
	if err != nil {
		return err
	}
	return b.keepLacking(session, version, b.compareWith(shown), d.chunks)
}
