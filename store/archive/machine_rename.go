package archive

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"strings"

	"turnfold/replay/formats"
	"turnfold/store/db"
)

// RenameMachine gives all that came from a machine another name, which must have no sessions of its own.
func (t Tx) RenameMachine(from, to Machine) error {
	var taken bool
	if err := t.sql.Get(`SELECT EXISTS (SELECT 1 FROM chats WHERE machine = ? AND id IS NOT NULL)`, db.Args(string(to)), &taken); err != nil {
		return err
	}
	if taken {
		return db.Refuse("that machine was %s, and another one's sessions are on %s; add it as %[1]s, or under a new name", from, to)
	}
	if err := t.movePlaceMarks(from, to); err != nil {
		return err
	}
	const under = ` WHERE substr(path, 1, length(?1) + 2) = ?1 || ':' || ?2`
	err := t.sql.Exec(`UPDATE sources SET path = ?3 || substr(path, length(?1) + 1),
		part = iif(kind = 'side', ?3 || substr(part, length(?1) + 1), part)`+under, string(from), string(filepath.Separator), string(to))
	if err != nil {
		return err
	}
	return t.sql.Exec(`UPDATE chats SET machine = ?2, title_leaf = ?2 || substr(title_leaf, length(?1) + 1) WHERE machine = ?1`,
		string(from), string(to))
}

// movePlaceMarks keeps a chat known by where its agent has it, though the paths that were hashed hold the machine's name.
func (t Tx) movePlaceMarks(from, to Machine) error {
	const query = `SELECT DISTINCT path, part FROM sources WHERE path > ?1 AND path < ?1 || char(1114111) AND kind <> 'side'`
	scan := func(rows *sql.Rows, s *Source) error { return rows.Scan(&s.Path, &s.Part) }
	sources, err := db.Collect(t.sql, query, db.Args(from.Path("")), scan)
	if err != nil {
		return err
	}
	moved := map[uint64]uint64{}
	for _, source := range sources {
		if pair := formats.PairOf(source.Path); pair != nil {
			sources = append(sources, Source{Path: pair.Better})
		}
	}
	for _, source := range sources {
		moved[placeMark(source)] = placeMark(Source{Path: string(to) + strings.TrimPrefix(source.Path, string(from)), Part: source.Part})
	}
	chats, err := t.chats(`WHERE machine = ?`, string(from))
	if err != nil {
		return err
	}
	for _, chat := range chats {
		marks := chat.marks
		for i, mark := range marks {
			marks[i] = cmp.Or(moved[mark], mark)
		}
		if err := t.sql.Exec(`UPDATE chats SET marks = ? WHERE key = ?`, encodeMarks(marks), chat.Key); err != nil {
			return err
		}
	}
	return nil
}
