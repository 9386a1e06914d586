package archive

import (
	"cmp"
	"database/sql"
	"regexp"
	"slices"
	"strconv"

	"turnfold/replay"
	"turnfold/store/db"
)

// An id goes into URLs and commands.
var unsafeInID = regexp.MustCompile(`[^A-Za-z0-9_.:@-]+|^[.-]+`)

const maxIDLength = 120

// anyParent stands for the parent of a chat that the first release forgot, which it did not record.
const anyParent = "*"

// Chat is one conversation, however many sources hold it.
type Chat struct {
	// Key is 0 for a chat that is not stored yet.
	Key int64
	// ID is the agent's own, with a suffix after a clash.
	ID                     string
	Agent, OwnID, ParentID string
	Starred, Forgotten     bool
	Name                   string
	Machine                Machine
	// TitleLeaf is the record by which another file titles the chat.
	TitleLeaf string
	// Repository is the top of the one that its folder was found in, or "".
	Repository string
	// Seen is how far the user has read, and Dismissed the occasion on which they took it out of Needs you.
	Seen      replay.Reach
	Dismissed string

	lead  int64
	marks []uint64
}

// IsSubagent says whether another chat is known to have started this one.
func (c Chat) IsSubagent() bool { return c.ParentID != "" && c.ParentID != anyParent }

func (t Tx) chats(where string, args ...any) ([]Chat, error) {
	const query = `SELECT key, coalesce(id, ''), agent, own_id, parent_id, starred, id IS NULL, coalesce(name, ''),
		coalesce(title_leaf, ''), coalesce(repository, ''), coalesce(seen, -1), coalesce(dismissed, ''), coalesce(lead, 0), marks,
		machine FROM chats `
	return db.Collect(t.sql, query+where, args, func(rows *sql.Rows, c *Chat) error {
		var marks sql.RawBytes
		err := rows.Scan(&c.Key, &c.ID, &c.Agent, &c.OwnID, &c.ParentID, &c.Starred, &c.Forgotten, &c.Name, &c.TitleLeaf,
			&c.Repository, &c.Seen, &c.Dismissed, &c.lead, &marks, &c.Machine)
		c.marks = decodeMarks(marks)
		return err
	})
}

func (t Tx) chat(where string, args ...any) (Chat, error) {
	found, err := t.chats(where, args...)
	if len(found) == 0 {
		return Chat{}, cmp.Or(err, db.ErrNotFound)
	}
	return found[0], err
}

// Chats lists those that are not forgotten.
func (t Tx) Chats() ([]Chat, error) { return t.chats(`WHERE id IS NOT NULL`) }

// Chat returns a chat by its key.
func (t Tx) Chat(key int64) (Chat, error) { return t.chat(`WHERE key = ?`, key) }

// ChatsIn lists the chats that a version holds.
func (t Tx) ChatsIn(version int64) ([]Chat, error) {
	return t.chats(`WHERE key IN (SELECT chat FROM holdings WHERE version = ?)`, version)
}

// Identify finds the chat that a session is. Its Key is 0 if the session is new.
// A subagent of a forgotten chat is forgotten too, whether or not it was known.
func (t Tx) Identify(i *Identity) (Chat, error) {
	own, err := t.identifyAlone(i)
	switch {
	case err != nil:
		return own, err
	case i.Head.Relayed:
		return t.identifyRelayed(i.Head, i.Source.Machine(), own)
	}
	return t.identifyOriginal(i.Head, i.Source.Machine(), own)
}

func (t Tx) identifyAlone(i *Identity) (Chat, error) {
	head, machine := i.Head, i.Source.Machine()
	if paired, err := t.identifyPaired(i); err != nil || paired.Key != 0 {
		return paired, err
	}
	// Some subagents name their parent only by their folder, which a dropped copy has lost.
	candidates, err := t.chats(`WHERE agent = :agent AND (own_id = :id OR lead = :lead AND (:renamed OR named_by_file))
		AND (parent_id IN (:parent, :any_parent) OR :global AND '' IN (parent_id, :parent))
		AND (machine = :machine OR id IS NULL) ORDER BY id IS NULL, own_id <> :id, key`,
		sql.Named("agent", head.Agent), sql.Named("id", head.ID), sql.Named("lead", int64(i.lead())), sql.Named("renamed", i.mayBeRenamed()),
		sql.Named("parent", head.Parent), sql.Named("any_parent", anyParent), sql.Named("global", globalID.MatchString(head.ID)),
		sql.Named("machine", string(machine)))
	if err != nil {
		return Chat{}, err
	}
	if at := slices.IndexFunc(candidates, func(c Chat) bool { return i.is(&c) }); at >= 0 {
		return candidates[at], nil
	}
	if beheaded, err := t.identifyWithoutStart(i); err != nil || beheaded.Key != 0 {
		return beheaded, err
	}
	chat := Chat{Agent: head.Agent, OwnID: head.ID, ParentID: head.Parent, Machine: machine}
	if head.Parent != "" {
		// A fed parent may have been kept out because its chat was forgotten on another machine.
		const query = `SELECT coalesce(min(id IS NULL), 0) FROM chats WHERE own_id = ? AND agent = ? AND (machine = ? OR ? AND id IS NULL)`
		err = t.sql.Get(query, db.Args(head.Parent, head.Agent, string(machine), machine != "" && IsGlobal(head)), &chat.Forgotten)
	}
	return chat, err
}

// identifyPaired finds the chat that either file of a pair has told. Only one of them may show which agent wrote it.
func (t Tx) identifyPaired(i *Identity) (Chat, error) {
	if i.Pair == "" {
		return Chat{}, nil
	}
	candidates, err := t.chats(`WHERE own_id = ? AND machine = ? ORDER BY id IS NULL, key`, i.Head.ID, string(i.Source.Machine()))
	if at := slices.IndexFunc(candidates, func(c Chat) bool { return slices.Contains(c.marks, i.pairMark()) }); at >= 0 {
		return candidates[at], err
	}
	return Chat{}, err
}

// identifyWithoutStart finds the chat of a file that has lost its first lines, and its id with them:
// one that the file held before, or a forgotten one.
func (t Tx) identifyWithoutStart(i *Identity) (Chat, error) {
	if !i.mayBeRenamed() {
		return Chat{}, nil
	}
	candidates, err := t.chats(`WHERE agent = ? AND NOT named_by_file AND key IN (SELECT key FROM chats WHERE id IS NULL
		UNION SELECT chat FROM holdings JOIN versions v ON v.id = version WHERE source = ?)
			ORDER BY id IS NULL, key DESC`, i.Head.Agent, i.Source.ID)
	if at := slices.IndexFunc(candidates, func(c Chat) bool { return i.isRestOf(&c) }); at >= 0 {
		return candidates[at], err
	}
	return Chat{}, err
}

// SaveChat stores a new chat, or adds to what a known one is recognised by. A new one takes its ID if that is free.
func (t Tx) SaveChat(c *Chat, i *Identity) (err error) {
	marks, lead := addMarks(slices.Clone(c.marks), i.kept()), cmp.Or(c.lead, int64(i.lead()))
	if c.Key != 0 {
		parent := cmp.Or(c.ParentID, i.Head.Parent)
		if slices.Equal(marks, c.marks) && parent == c.ParentID {
			return nil
		}
		c.ParentID = parent
		return t.sql.Exec(`UPDATE chats SET lead = nullif(?, 0), marks = ?, parent_id = ? WHERE key = ?`, lead, encodeMarks(marks), parent, c.Key)
	}
	c.Agent, c.OwnID, c.ParentID, c.Machine, c.Seen = i.Head.Agent, i.Head.ID, i.Head.Parent, i.Source.Machine(), NeverSeen
	if c.ID, err = t.freeID(c.ID, c.OwnID); err != nil {
		return err
	}
	c.Key, err = t.sql.Insert(`INSERT INTO chats (id, agent, own_id, parent_id, named_by_file, lead, marks, machine)
		VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?)`,
		c.ID, c.Agent, c.OwnID, c.ParentID, i.mayBeRenamed(), lead, encodeMarks(marks), string(c.Machine))
	return err
}

// Reidentify follows a better reader that gives a chat another agent or id. Its own ID stays, and so do its links.
func (t Tx) Reidentify(c *Chat, i *Identity) error {
	c.Agent, c.OwnID, c.ParentID = i.Head.Agent, i.Head.ID, i.Head.Parent
	return t.sql.Exec(`UPDATE chats SET agent = ?, own_id = ?, parent_id = ? WHERE key = ?`, c.Agent, c.OwnID, c.ParentID, c.Key)
}

func safeID(ownID string) string {
	return cmp.Or(unsafeInID.ReplaceAllString(ownID[:min(len(ownID), maxIDLength)], "_"), "_")
}

// KeepsID says whether a new chat is sure to get its agent's id as its own.
func KeepsID(ownID string) bool { return globalID.MatchString(ownID) && safeID(ownID) == ownID }

// Knows says whether any chat has this id of its agent's.
func (t Tx) Knows(ownID string) (bool, error) {
	return db.First(t.sql, `SELECT EXISTS (SELECT 1 FROM chats WHERE own_id = ?)`, db.Args(ownID), db.ScanOne[bool])
}

func (t Tx) freeID(wanted, ownID string) (string, error) {
	base := safeID(ownID)
	id := cmp.Or(wanted, base)
	for n := 1; ; {
		var taken bool
		err := t.sql.Get(`SELECT EXISTS (SELECT 1 FROM chats WHERE id = ?1) OR EXISTS (SELECT 1 FROM aliases WHERE id = ?1)`, db.Args(id), &taken)
		if err != nil || !taken {
			return id, err
		}
		// Counting first keeps thousands of files of one name from taking quadratic time.
		if n == 1 {
			if err := t.sql.Get(`SELECT count(*) + 1 FROM chats WHERE id > ?1 || '~' AND id < ?1 || char(127)`, db.Args(base), &n); err != nil {
				return "", err
			}
		}
		n++
		id = base + "~" + strconv.Itoa(n)
	}
}

// Hold records that a version holds a part of a chat. A side file has its path from its transcript's folder as its name.
func (t Tx) Hold(version, chat int64, name string) error {
	return t.sql.Exec(`INSERT INTO holdings (version, chat, name) SELECT id, ?, ? FROM versions WHERE id = ? ON CONFLICT DO NOTHING`,
		chat, name, version)
}

// SideFileName returns the name that Hold was given.
func (t Tx) SideFileName(version, chat int64) (string, error) {
	return db.First(t.sql, `SELECT name FROM holdings WHERE version = ? AND chat = ?`, db.Args(version, chat), db.ScanOne[string])
}

// MarkCovered spares a rebuild from reading a version. A document that its agent rewrites as it streams has thousands.
func (t Tx) MarkCovered(version, chat int64) error {
	return t.sql.Exec(`UPDATE holdings SET covered = 1 WHERE version = ? AND chat = ?`, version, chat)
}

// Star marks or unmarks a chat.
func (t Tx) Star(chat int64, starred bool) error {
	return t.sql.Exec(`UPDATE chats SET starred = ? WHERE key = ?`, starred, chat)
}

// Rename names a chat. An empty name brings back its own title.
func (t Tx) Rename(chat int64, name string) error {
	return t.sql.Exec(`UPDATE chats SET name = ? WHERE key = ?`, db.OrNull(name), chat)
}

// SetTitleLeaf remembers the record by which another file titles a chat, since the chat may grow past it.
func (t Tx) SetTitleLeaf(chat int64, leaf string) error {
	return t.sql.Exec(`UPDATE chats SET title_leaf = ? WHERE key = ?`, db.OrNull(leaf), chat)
}

// SetRepository remembers where a chat's folder belongs, since worktrees get deleted.
func (t Tx) SetRepository(chat int64, repository string) error {
	return t.sql.Exec(`UPDATE chats SET repository = ? WHERE key = ?`, repository, chat)
}
