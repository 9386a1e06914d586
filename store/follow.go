package store

import (
	"database/sql"

	"turnfold/store/archive"
	"turnfold/store/db"
)

// FollowArchive drops what the archive no longer has, and copies what the user did.
// What the archive has and the cache lacks is left for Backlog to list.
func (b *Batch) FollowArchive() error {
	b.rereadDue, b.listChanged = true, true
	var before, after int
	const countChunks = `SELECT count(*) + (SELECT count(*) FROM sessions) FROM chunks`
	if err := b.SQL.Get(countChunks, nil, &before); err != nil {
		return err
	}
	if err := b.followChats(); err != nil {
		return err
	}
	if err := b.followVersions(); err != nil {
		return err
	}
	// A chat that was forgotten may be wanted again.
	if err := b.SQL.Exec(`UPDATE files SET size = -1 WHERE withheld`); err != nil {
		return err
	}
	if err := b.SQL.Get(countChunks, nil, &after); err != nil || after == before {
		return err
	}
	return b.OutdateDeletedWords()
}

// OutdateDeletedWords has search build again the parts of its index that hold the words of something deleted, even after a crash.
func (b *Batch) OutdateDeletedWords() error {
	return b.SQL.Exec(`UPDATE segments SET outdated = 1 WHERE dropped > 0`)
}

func (b *Batch) followChats() error {
	chats, err := b.Archive.Chats()
	if err != nil {
		return err
	}
	kept := make(map[int64]archive.Chat, len(chats))
	for _, chat := range chats {
		kept[chat.Key] = chat
	}
	const query = `SELECT key, id, starred, coalesce(name, ''), seen, dismissed FROM sessions`
	cached, err := db.Collect(b.SQL, query, nil, func(rows *sql.Rows, c *archive.Chat) error {
		return rows.Scan(&c.Key, &c.ID, &c.Starred, &c.Name, &c.Seen, &c.Dismissed)
	})
	if err != nil {
		return err
	}
	for _, session := range cached {
		switch chat := kept[session.Key]; {
		case chat.ID != session.ID:
			err = b.deleteSession(session.Key)
		case chat.Starred != session.Starred || chat.Name != session.Name || chat.Seen != session.Seen || chat.Dismissed != session.Dismissed:
			err = b.copyMarks(chat)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) followVersions() error {
	versions, err := b.Archive.Transcripts()
	if err != nil {
		return err
	}
	kept := make(map[int64]archive.Version, len(versions))
	for _, version := range versions {
		kept[version.ID] = version
	}
	type cachedVersion struct {
		id, digest int64
		path       string
		present    bool
	}
	cached, err := db.Collect(b.SQL, `SELECT id, digest, path, present FROM versions`, nil,
		func(rows *sql.Rows, v *cachedVersion) error { return rows.Scan(&v.id, &v.digest, &v.path, &v.present) })
	if err != nil {
		return err
	}
	for _, c := range cached {
		version := kept[c.id]
		if version.Source.Path == c.path && version.Digest == c.digest && version.Present() == c.present {
			continue
		}
		if err := b.SQL.Exec(`UPDATE files SET size = -1 WHERE path = ?`, c.path); err != nil {
			return err
		}
		if version.Source.Path == c.path {
			err = b.reread(c.id)
		} else {
			err = b.deleteVersion(c.id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Star marks or unmarks a session.
func (b *Batch) Star(key int64, starred bool) error {
	if err := b.Archive.Star(key, starred); err != nil {
		return err
	}
	return b.SQL.Exec(`UPDATE sessions SET starred = ?, revision = ? WHERE key = ?`, starred, b.revision, key)
}

// Rename titles a session. An empty name brings back its own title.
func (b *Batch) Rename(key int64, name string) error {
	if err := b.Archive.Rename(key, name); err != nil {
		return err
	}
	return b.SQL.Exec(`UPDATE sessions SET name = ?, revision = ? WHERE key = ?`, db.OrNull(name), b.revision, key)
}

func (b *Batch) copyMarks(chat archive.Chat) error {
	return b.SQL.Exec(`UPDATE sessions SET starred = ?, name = ?, seen = ?, dismissed = ?, revision = ? WHERE key = ?`,
		chat.Starred, db.OrNull(chat.Name), int64(chat.Seen), chat.Dismissed, b.revision, chat.Key)
}
