package store

import (
	"cmp"
	"errors"
	"slices"

	"turnfold/replay/formats"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Change is all that came of reading one source: its new bytes, and the sessions in them.
type Change struct {
	Update *archive.Update
	// From is the offset that the read went on from, or 0 if it was of the whole version.
	From     int64
	Position formats.Position
	Drafts   []*Draft
	Titles   []Title
	Sides    []Side
	// Problem says why reading failed. The drafts then only say which chats the bytes belong to.
	Problem string
	// Cleaned says that the bytes are known to hold nothing of a forgotten chat.
	Cleaned bool

	// Chats is filled in by Apply, with one for each draft.
	Chats []archive.Chat
}

// Side is a file beside a transcript that its reader asked for.
type Side struct {
	// File is how it was on the disk. Its Path is empty if the disk was not looked at.
	File
	// Owner is the Head.ID of its session, and Name its path from the transcript's folder.
	Owner, Name string
	// Update is nil if the archive has the content already, as Version. Both are zero if there is none.
	Update  *archive.Update
	Version int64
}

// Bytes is about how much memory the change holds.
func (c *Change) Bytes() int {
	size := c.Update.Bytes() + len(c.Position.State)
	for _, draft := range c.Drafts {
		size += draft.Bytes()
	}
	for _, side := range c.Sides {
		if side.Update != nil {
			size += side.Update.Bytes()
		}
	}
	return size
}

// Apply stores a change. It returns archive.ErrChanged, having written nothing, if the change must be prepared again.
func (b *Batch) Apply(c *Change) error {
	if err := b.check(c); err != nil {
		return err
	}
	before := c.Update.ID
	if err := b.Archive.Save(c.Update); err != nil {
		return err
	}
	version := c.Update.Version
	if version.Size == 0 {
		return b.deleteVersion(version.ID)
	}
	stale, err := b.staleSessions(before)
	if err != nil {
		return err
	}
	if err := b.saveVersion(c); err != nil {
		return err
	}
	if err := b.saveChats(c, stale); err != nil {
		return err
	}
	if err := b.saveSides(c); err != nil {
		return err
	}
	if err := b.saveTitles(c); err != nil {
		return err
	}
	if c.Cleaned {
		if err := b.Archive.MarkClean(version.ID); err != nil {
			return err
		}
	}
	// A document that was caught half-written leaves the version before it in place.
	if before == 0 || !version.Latest || c.Problem != "" {
		return nil
	}
	return b.markAbsent(version.Source.ID, version.ID)
}

// staleSessions lists those that show a version which was laid out by other rules, or is damaged.
func (b *Batch) staleSessions(version int64) ([]int64, error) {
	if version == 0 {
		return nil, nil
	}
	return db.Collect(b.SQL, `SELECT key FROM copies c JOIN sessions s ON key = session JOIN versions v ON v.id = c.version
		WHERE v.id = ? AND s.version = v.id AND stamp <> ?`, db.Args(version, Stamp), db.ScanOne[int64])
}

// check finds each draft's chat, and makes sure that nothing which the change was made from has changed.
func (b *Batch) check(c *Change) error {
	if err := b.Archive.Check(c.Update); err != nil {
		return err
	}
	if c.From > 0 {
		if err := b.checkExists(`versions WHERE id = ? AND offset = ? AND stamp = ?`, c.Update.ID, c.From, Stamp); err != nil {
			return err
		}
	}
	c.Chats = make([]archive.Chat, len(c.Drafts))
	for i, draft := range c.Drafts {
		chat, err := b.chatOf(draft, c.Update.ID)
		if err != nil {
			return err
		}
		if chat.Forgotten {
			return archive.ErrChanged
		}
		c.Chats[i] = chat
	}
	return nil
}

func (b *Batch) chatOf(draft *Draft, version int64) (archive.Chat, error) {
	stored := draft.continues
	if stored == nil {
		return b.Archive.Identify(&draft.Identity)
	}
	if err := b.checkExists(`sessions WHERE key = ? AND edition = ? AND version = ?`, stored.key, stored.edition, version); err != nil {
		return archive.Chat{}, err
	}
	return b.Archive.Chat(stored.key)
}

func (b *Batch) checkExists(rows string, args ...any) error {
	err := b.SQL.Get(`SELECT 1 FROM `+rows, args, new(int))
	if errors.Is(err, db.ErrNotFound) {
		return archive.ErrChanged
	}
	return err
}

func (b *Batch) saveChats(c *Change, stale []int64) error {
	version := c.Update.Version
	if err := b.followReader(c); err != nil {
		return err
	}
	var outdone bool
	if c.Problem == "" {
		var err error
		if outdone, err = b.dropOutdoneTwin(version); err != nil {
			return err
		}
	}
	var held []int64
	for i, draft := range c.Drafts {
		chat := &c.Chats[i]
		draft.remainder = c.Update.IsRemainder()
		// The original has the subagents too.
		if chat.Relays(draft.Head) && draft.Head.Parent != "" {
			continue
		}
		if err := b.saveChat(chat, &draft.Identity); err != nil {
			return err
		}
		if draft.continues == nil {
			if err := b.Archive.Hold(version.ID, chat.Key, ""); err != nil {
				return err
			}
		}
		if held = append(held, chat.Key); c.Problem != "" || outdone {
			continue
		}
		if err := b.saveCopy(*chat, version, draft, slices.Contains(stale, chat.Key)); err != nil {
			return err
		}
	}
	if c.From > 0 || c.Problem != "" || !c.Update.Existed() {
		return nil
	}
	return b.dropCopies(version.ID, held)
}

// followReader keeps a chat's id, star and links when a better reader names it differently.
func (b *Batch) followReader(c *Change) error {
	if len(c.Drafts) != 1 || c.Chats[0].Key != 0 || c.From > 0 || !c.Update.Unchanged() {
		return nil
	}
	held, err := b.Archive.ChatsIn(c.Update.ID)
	if err != nil || len(held) != 1 || held[0].Forgotten {
		return err
	}
	c.Chats[0] = held[0]
	return b.Archive.Reidentify(&c.Chats[0], &c.Drafts[0].Identity)
}

func (b *Batch) saveSides(c *Change) error {
	for _, side := range c.Sides {
		if side.Path != "" {
			if err := b.SQL.Exec(`REPLACE INTO side_files VALUES (?, ?, ?, ?)`, c.Update.ID, side.Path, side.Size, side.Modified); err != nil {
				return err
			}
		}
		if len(c.Drafts) == 0 {
			continue
		}
		if side.Update != nil {
			if err := b.Archive.SaveSideFile(side.Update); err != nil {
				return err
			}
			side.Version = side.Update.ID
		}
		if side.Version == 0 {
			continue
		}
		owner := max(slices.IndexFunc(c.Drafts, func(d *Draft) bool { return d.Head.ID == side.Owner }), 0)
		if err := b.Archive.Hold(side.Version, c.Chats[owner].Key, cmp.Or(side.Name, ".")); err != nil {
			return err
		}
	}
	return nil
}
