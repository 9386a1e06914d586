package store

import (
	"database/sql"

	"turnfold/store/archive"
	"turnfold/store/db"
)

// File is an agent's file as it was when last looked at.
type File struct {
	Path string
	// Size is -1 for a file that is missing, or that must be looked at again however it is.
	Size int64
	// Modified is in Unix nanoseconds.
	Modified int64
}

// Look is what came of reading a file.
type Look struct {
	File
	// Problem says why it could not be read to its end.
	Problem string
	// Withheld says that it holds a forgotten chat.
	Withheld bool
	// Parts gives the stamps of the sources that it holds now, by name. If Whole, it holds no others.
	Parts map[string]string
	Whole bool
}

// Problem is a file or folder that could not be read.
type Problem struct {
	Path, Cause string
	// Session is set if the archive has the bytes, as a copy of that session.
	Session string
}

func scanFile(rows *sql.Rows, f *File) error { return rows.Scan(&f.Path, &f.Size, &f.Modified) }

// Files lists every file that was looked at, and those that only the archive says are there.
func (t *Tx) Files() ([]File, error) {
	return db.Collect(t.SQL, `SELECT path, iif(stamp = ?, size, -1), modified FROM files
		UNION ALL SELECT DISTINCT path, -1, 0 FROM versions WHERE present AND path NOT IN (SELECT path FROM files)`, db.Args(Stamp), scanFile)
}

// SideFile is a file that the reader of a version asked for.
type SideFile struct {
	File
	Version int64
}

func (t *Tx) sideFiles(where string, args ...any) ([]SideFile, error) {
	return db.Collect(t.SQL, `SELECT path, size, modified, version FROM side_files `+where, args, func(rows *sql.Rows, s *SideFile) error {
		return rows.Scan(&s.Path, &s.Size, &s.Modified, &s.Version)
	})
}

// SideFilesFrom lists those whose path starts with prefix.
func (t *Tx) SideFilesFrom(prefix string) ([]SideFile, error) {
	return t.sideFiles(`WHERE path >= ?1 AND path < ?1 || char(1114111)`, prefix)
}

// SideFilesOf lists those of one version.
func (t *Tx) SideFilesOf(version int64) ([]SideFile, error) {
	return t.sideFiles(`WHERE version = ?`, version)
}

// Withheld says whether the file was found to hold a forgotten chat.
func (t *Tx) Withheld(path string) (bool, error) {
	return db.First(t.SQL, `SELECT EXISTS (SELECT 1 FROM files WHERE path = ? AND withheld)`, db.Args(path), db.ScanOne[bool])
}

// Problems lists the files in scope, and the archive's copies, that could not be read.
func (t *Tx) Problems() ([]Problem, error) {
	scan := func(rows *sql.Rows, p *Problem) error { return rows.Scan(&p.Path, &p.Cause) }
	problems, err := db.Collect(t.SQL, `SELECT path, problem FROM files WHERE problem <> '' AND `+pathInScope, db.Args(t.cache.scope), scan)
	if err != nil {
		return nil, err
	}
	type unread struct {
		Problem
		version int64
	}
	// A document that was caught half-written is no problem once it has a later version.
	versions, err := db.Collect(t.SQL, `SELECT id, path, problem FROM versions v WHERE problem <> '' AND `+pathInScope+`
		AND NOT EXISTS (SELECT 1 FROM versions WHERE source = v.source AND id > v.id)`, db.Args(t.cache.scope),
		func(rows *sql.Rows, u *unread) error { return rows.Scan(&u.version, &u.Path, &u.Cause) })
	if err != nil {
		return nil, err
	}
	for _, u := range versions {
		chats, err := archive.Get(t.ctx, t.cache.Archive, func(kept archive.Tx) ([]archive.Chat, error) { return kept.ChatsIn(u.version) })
		if err != nil {
			return nil, err
		}
		if len(chats) > 0 {
			u.Session = chats[0].ID
		}
		problems = append(problems, u.Problem)
	}
	return problems, nil
}

// SaveLook records a file, and which of its sources the agent no longer has.
func (b *Batch) SaveLook(look Look) error {
	err := b.SQL.Exec(`REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)`, look.Path, look.Size, look.Modified, Stamp, look.Problem, look.Withheld)
	if err != nil || !look.Whole {
		return err
	}
	return b.markGone(look.Path, look.Parts)
}

// SaveGone records that a file is gone. Its sessions stay.
func (b *Batch) SaveGone(path string) error {
	if err := b.SQL.Exec(`DELETE FROM files WHERE path = ?`, path); err != nil {
		return err
	}
	return b.markGone(path, nil)
}

func (b *Batch) markGone(path string, but map[string]string) error {
	sources, err := b.Archive.SourcesAt(path)
	if err != nil {
		return err
	}
	for _, source := range sources {
		stamp, held := but[source.Part]
		if held && stamp != source.Stamp {
			if err := b.Archive.SetStamp(source.ID, stamp); err != nil {
				return err
			}
		}
		if held || source.Gone {
			continue
		}
		if err := b.Archive.MarkGone(source.ID); err != nil {
			return err
		}
		if err := b.markAbsent(source.ID, 0); err != nil {
			return err
		}
	}
	return nil
}

// String gives the cause, and names the session if there is one.
func (p Problem) String() string {
	if p.Session == "" {
		return p.Cause
	}
	return p.Cause + " (session " + p.Session + ")"
}
