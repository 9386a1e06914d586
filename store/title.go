package store

import (
	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Title is for the session, in any file, whose newest record is or was Leaf.
type Title struct{ Leaf, Text string }

func (b *Batch) saveTitles(c *Change) error {
	if c.From == 0 && c.Problem == "" && c.Update.Existed() {
		if err := b.SQL.Exec(`DELETE FROM leaf_titles WHERE version = ?`, c.Update.ID); err != nil {
			return err
		}
	}
	for _, title := range c.Titles {
		title.Leaf = c.Update.Source.Machine().Scope(title.Leaf)
		if err := b.SQL.Exec(`REPLACE INTO leaf_titles VALUES (?, ?, ?)`, title.Leaf, c.Update.ID, replay.Label(title.Text)); err != nil {
			return err
		}
		text, err := b.titleFor(title.Leaf)
		if err != nil {
			return err
		}
		const query = `UPDATE sessions SET leaf_title = ?2, title_leaf = ?1, revision = ?3 WHERE leaf = ?1 OR title_leaf = ?1 RETURNING key`
		titled, err := db.Collect(b.SQL, query, db.Args(title.Leaf, text, b.revision), db.ScanOne[int64])
		if err != nil {
			return err
		}
		for _, key := range titled {
			if err := b.Archive.SetTitleLeaf(key, title.Leaf); err != nil {
				return err
			}
		}
	}
	return nil
}

// titleFor is "" if no file has a title for the leaf.
func (t *Tx) titleFor(leaf string) (string, error) {
	if leaf == "" {
		return "", nil
	}
	title, err := db.First(t.SQL, `SELECT title FROM leaf_titles WHERE leaf = ? ORDER BY version DESC LIMIT 1`,
		db.Args(leaf), db.ScanOne[string])
	return title, db.IgnoreNotFound(err)
}

// findTitle returns the title that another file gives a chat, and notes in the chat which record that goes by.
func (b *Batch) findTitle(chat *archive.Chat, leaf string) (string, error) {
	title, err := b.titleFor(leaf)
	switch {
	case err != nil || leaf == chat.TitleLeaf:
		return title, err
	case title == "":
		return b.titleFor(chat.TitleLeaf)
	}
	chat.TitleLeaf = leaf
	return title, b.Archive.SetTitleLeaf(chat.Key, leaf)
}
