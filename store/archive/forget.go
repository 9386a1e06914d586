package archive

import (
	"strings"

	"turnfold/store/db"
)

// Forget keeps only the marks of some chats, and deletes every source that holds no other chat.
// Those that do are left for Tainted to list.
func (t Tx) Forget(chats []int64) error {
	for _, chat := range chats {
		const erase = `UPDATE chats SET id = NULL, name = NULL, starred = 0, repository = NULL, seen = NULL, dismissed = NULL WHERE key = ?`
		if err := t.sql.Exec(erase, chat); err != nil {
			return err
		}
		if err := t.sql.Exec(`DELETE FROM aliases WHERE chat = ?`, chat); err != nil {
			return err
		}
	}
	const (
		held      = ` (SELECT source FROM versions JOIN holdings ON version = versions.id JOIN chats ON key = chat WHERE chats.id IS `
		forgotten = held + `NULL)`
		kept      = held + `NOT NULL AND source = s.id)`
	)
	// One reader's side file can be another chat's transcript.
	doomed, err := t.versions(`WHERE s.id IN` + forgotten + ` AND NOT EXISTS` + kept + `
		OR kind = 'side' AND path IN (SELECT path FROM sources WHERE kind = 'file' AND id IN` + forgotten + `)`)
	if err != nil {
		return err
	}
	// A version that holds only forgotten chats can go, though another chat has had its file's name since.
	alone, err := t.versions(`WHERE v.id IN (SELECT version FROM holdings JOIN chats ON key = chat WHERE chats.id IS NULL)
		AND NOT EXISTS (SELECT 1 FROM holdings JOIN chats ON key = chat WHERE version = v.id AND chats.id IS NOT NULL)`)
	if err != nil {
		return err
	}
	for _, version := range append(doomed, alone...) {
		if err := t.deleteVersion(version); err != nil {
			return err
		}
	}
	// A side file that other chats need cannot be cut.
	return t.sql.Exec(`DELETE FROM holdings WHERE name <> '' AND chat IN (SELECT key FROM chats WHERE id IS NULL)`)
}

// Taint has every version of a source that titles a forgotten chat listed by Tainted.
func (t Tx) Taint(source, chat int64) error {
	return t.sql.Exec(`INSERT INTO holdings (version, chat, name) SELECT id, ?, '' FROM versions WHERE source = ? ON CONFLICT DO NOTHING`,
		chat, source)
}

// Tainted lists the versions that still hold a part of a forgotten chat, and must be stored again without it.
func (t Tx) Tainted() ([]Version, error) {
	return t.versions(`WHERE v.id IN (SELECT version FROM chats CROSS JOIN holdings ON chat = key WHERE chats.id IS NULL)`)
}

// MarkClean records that a version holds nothing of any forgotten chat.
func (t Tx) MarkClean(version int64) error {
	return t.sql.Exec(`DELETE FROM holdings WHERE version = ? AND (SELECT id IS NULL FROM chats WHERE key = chat)`, version)
}

// AnyForgotten says whether there is a chat to keep out.
func (t Tx) AnyForgotten() (bool, error) {
	return db.First(t.sql, `SELECT EXISTS (SELECT 1 FROM chats WHERE id IS NULL)`, nil, db.ScanOne[bool])
}

// TitlesForgotten says whether a title for this leaf is a forgotten chat's.
func (t Tx) TitlesForgotten(leaf string) (bool, error) {
	return db.First(t.sql, `SELECT EXISTS (SELECT 1 FROM chats WHERE id IS NULL AND title_leaf = ?)`, db.Args(leaf), db.ScanOne[bool])
}

// Subagents lists the keys of the chats that name this one as their parent, unless another chat has its id.
func (t Tx) Subagents(parent Chat) ([]int64, error) {
	return db.Collect(t.sql, `SELECT key FROM chats WHERE agent = ?1 AND parent_id = ?2 AND machine = ?4 AND id IS NOT NULL
		AND NOT EXISTS (SELECT 1 FROM chats WHERE agent = ?1 AND own_id = ?2 AND machine = ?4 AND id IS NOT NULL AND key <> ?3)`,
		db.Args(parent.Agent, parent.OwnID, parent.Key, string(parent.Machine)), db.ScanOne[int64])
}

// Unforget lets a forgotten chat, its parent and their subagents be read again.
func (t Tx) Unforget(chat Chat) error {
	return t.sql.Exec(`DELETE FROM chats WHERE id IS NULL AND agent = ?1 AND (own_id IN (?2, ?3) OR parent_id IN (?2, nullif(?3, '')))`,
		chat.Agent, chat.OwnID, strings.TrimPrefix(chat.ParentID, anyParent))
}

// AddForgotten records a chat that the first release forgot, which it knew by its file and its origin.
func (t Tx) AddForgotten(agent, ownID, path string, origin uint64) error {
	marks := encodeMarks(addMarks(nil, []uint64{placeMark(Source{Path: path}), origin}))
	return t.sql.Exec(`INSERT INTO chats (agent, own_id, parent_id, named_by_file, marks, title_leaf) SELECT ?1, ?2, ?3, 0, ?4, ?2
		WHERE NOT EXISTS (SELECT 1 FROM chats WHERE own_id = ?2 AND marks = ?4)`, agent, ownID, anyParent, marks)
}
