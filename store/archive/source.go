package archive

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"slices"

	"turnfold/store/db"
)

// Kind is what a source is. The values are stored.
type Kind string

// The kinds of source.
const (
	// File is a whole transcript.
	File Kind = "file"
	// Exported is one chat out of an export of many.
	Exported Kind = "exported"
	// Rows is one chat out of a database.
	Rows Kind = "rows"
	// Side is a file that an agent keeps beside a transcript.
	Side Kind = "side"
	// Events is a session as the first release stored it, and EarlierEvents one that it had marked as replaced.
	Events        Kind = "events"
	EarlierEvents Kind = "earlier events"
)

// Source is where some bytes came from.
type Source struct {
	ID         int64
	Path, Part string
	Kind       Kind
	// Gone says that the agent no longer has it, and Dropped that it came through the page.
	Gone, Dropped bool
	Stamp         string
}

// Version is a source's content at one time.
type Version struct {
	ID     int64
	Source Source
	Size   int64
	Digest int64
	// Modified is in Unix milliseconds.
	Modified int64
	Format   string
	// Converted says that the content is turnfold/1, and not what the agent wrote.
	Converted bool
	Latest    bool
}

// Present says whether the agent still has this version.
func (v Version) Present() bool { return v.Latest && !v.Source.Gone && !v.Source.Dropped }

func (t Tx) versions(where string, args ...any) ([]Version, error) {
	const query = `SELECT v.id, s.id, path, part, kind, gone, dropped, stamp, size, digest, modified, format, converted,
		NOT EXISTS (SELECT 1 FROM versions later WHERE later.source = s.id AND later.id > v.id)
		FROM sources s JOIN versions v ON v.source = s.id `
	return db.Collect(t.sql, query+where, args, func(rows *sql.Rows, v *Version) error {
		s := &v.Source
		return rows.Scan(&v.ID, &s.ID, &s.Path, &s.Part, &s.Kind, &s.Gone, &s.Dropped, &s.Stamp,
			&v.Size, &v.Digest, &v.Modified, &v.Format, &v.Converted, &v.Latest)
	})
}

func (t Tx) version(where string, args ...any) (Version, error) {
	found, err := t.versions(where+` ORDER BY v.id DESC LIMIT 1`, args...)
	if len(found) == 0 {
		return Version{}, err
	}
	return found[0], err
}

// Version returns a version by its id. The ID is 0 if there is none.
func (t Tx) Version(id int64) (Version, error) { return t.version(`WHERE v.id = ?`, id) }

// Latest returns a source's newest version. The ID is 0 if there is none.
func (t Tx) Latest(path, part string) (Version, error) {
	return t.version(`WHERE path = ? AND part = ?`, path, part)
}

// LatestSideFile returns the newest version of a side file, wherever it was. The ID is 0 if there is none.
func (t Tx) LatestSideFile(part string) (Version, error) {
	return t.version(`WHERE kind = 'side' AND part = ?`, part)
}

// Transcripts lists every version of every source but side files.
func (t Tx) Transcripts() ([]Version, error) { return t.versions(`WHERE kind <> 'side'`) }

const worthReading = `WHERE kind <> 'side' AND coalesce((SELECT min(covered) FROM holdings WHERE version = v.id), 0) = 0`

// WorthReading lists the Transcripts that can show something which no later version does.
func (t Tx) WorthReading() ([]Version, error) { return t.versions(worthReading) }

// WorthReadingOf lists those that hold any of the chats.
func (t Tx) WorthReadingOf(chats []int64) ([]Version, error) {
	keys, _ := json.Marshal(chats) // integers always encode
	return t.versions(worthReading+` AND v.id IN (SELECT version FROM holdings WHERE chat IN (SELECT value FROM json_each(?)))`, string(keys))
}

// HoldsFrom says whether anything is archived from a file, or from under a folder.
func (t Tx) HoldsFrom(path string) (bool, error) {
	const query = `SELECT EXISTS (SELECT 1 FROM sources WHERE path = ?1 OR path > ?1 || ?2 AND path < ?1 || ?3)`
	return db.First(t.sql, query, db.Args(path, string(filepath.Separator), string(filepath.Separator+1)), db.ScanOne[bool])
}

// FilesUnder lists the newest version of each transcript that was in a folder.
func (t Tx) FilesUnder(folder string) ([]Version, error) {
	versions, err := t.versions(`WHERE kind = 'file' AND path > ?1 || ?2 AND path < ?1 || ?3`,
		folder, string(filepath.Separator), string(filepath.Separator+1))
	return slices.DeleteFunc(versions, func(v Version) bool { return !v.Latest }), err
}

// VersionsOf lists the versions that hold a part of a chat, side files included, oldest first.
func (t Tx) VersionsOf(chat int64) ([]Version, error) {
	return t.versions(`WHERE v.id IN (SELECT version FROM holdings WHERE chat = ?) ORDER BY v.id`, chat)
}

// FilesOf lists the versions of the files that hold a machine's chat with this id of its agent's, oldest first.
func (t Tx) FilesOf(machine Machine, ownID string) ([]Version, error) {
	const holding = `(SELECT version FROM holdings WHERE chat IN (SELECT key FROM chats WHERE own_id = ? AND machine = ?))`
	return t.versions(`WHERE kind = 'file' AND v.id IN `+holding+` ORDER BY v.id`, ownID, string(machine))
}

// SourcesAt lists what was read from the agent's file at path.
func (t Tx) SourcesAt(path string) ([]Source, error) {
	const query = `SELECT id, path, part, kind, gone, stamp FROM sources
		WHERE path = ? AND kind IN ('file', 'exported', 'rows') AND NOT dropped`
	return db.Collect(t.sql, query, db.Args(path), func(rows *sql.Rows, s *Source) error {
		return rows.Scan(&s.ID, &s.Path, &s.Part, &s.Kind, &s.Gone, &s.Stamp)
	})
}

// FilesNamed lists the versions of a machine's files in a format whose names, without their extensions, have an ending.
func (t Tx) FilesNamed(machine Machine, format, ending string) ([]Version, error) {
	versions, err := t.versions(`WHERE kind = 'file' AND format = ? AND instr(path, ? || '.') ORDER BY v.id`, format, ending)
	return slices.DeleteFunc(versions, func(v Version) bool { return v.Source.Machine() != machine }), err
}

// MarkGone records that the agent no longer has a source.
func (t Tx) MarkGone(source int64) error {
	return t.sql.Exec(`UPDATE sources SET gone = 1, stamp = '' WHERE id = ?`, source)
}

// SetStamp records what tells that a database's chat is unchanged.
func (t Tx) SetStamp(source int64, stamp string) error {
	return t.sql.Exec(`UPDATE sources SET stamp = ? WHERE id = ?`, stamp, source)
}
