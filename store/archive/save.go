package archive

import (
	"github.com/zeebo/xxh3"

	"turnfold/store/db"
)

func digest(pieces []*piece) int64 {
	hashes := make([]byte, 0, len(pieces)*len(Hash{}))
	for _, p := range pieces {
		hashes = append(hashes, p.hash[:]...)
	}
	return int64(xxh3.Hash(hashes))
}

// Check returns ErrChanged if the source is no longer as it was when the update began.
func (t Tx) Check(u *Update) (err error) {
	var now Version
	if u.mode == newVersion {
		now, err = t.Latest(u.Source.Path, u.Source.Part)
	} else {
		now, err = t.Version(u.base.ID)
	}
	if err == nil && (now.ID != u.base.ID || now.Digest != u.base.Digest ||
		now.Latest != u.base.Latest || now.Source.Gone != u.base.Source.Gone) {
		return ErrChanged
	}
	return err
}

// Save stores an update that has been finished and checked.
func (t Tx) Save(u *Update) error {
	if u.mode == replaced && u.Size == 0 {
		return t.deleteVersion(u.Version)
	}
	if err := t.saveSource(u); err != nil {
		return err
	}
	var unused []int64
	var err error
	switch {
	case u.mode == newVersion:
		u.ID, err = t.sql.Insert(`INSERT INTO versions (source, size, digest, modified, format, converted) VALUES (?, ?, ?, ?, ?, ?)`,
			u.Source.ID, u.Size, u.Digest, u.Modified, u.Format, u.Converted)
	case u.Version == u.base.Version && u.mode == extended:
		return nil
	default:
		unused, err = t.rewriteVersion(u)
	}
	if err != nil {
		return err
	}
	for _, p := range u.pieces[u.kept:] {
		id, err := t.savePiece(*p, u.mode == replaced)
		if err != nil {
			return err
		}
		if err := t.sql.Exec(`INSERT INTO version_pieces VALUES (?, ?, ?)`, u.ID, p.offset, id); err != nil {
			return err
		}
	}
	for _, p := range u.patches {
		if err := t.savePatch(u.Source.ID, p); err != nil {
			return err
		}
	}
	return t.release(unused...)
}

// SaveSideFile stores a side file, unless another transcript that shares it has just done so.
func (t Tx) SaveSideFile(u *Update) error {
	latest, err := t.Latest(u.Source.Path, u.Source.Part)
	if err != nil {
		return err
	}
	if u.Source.ID = latest.Source.ID; latest.ID != 0 && latest.Digest == u.Digest {
		u.ID = latest.ID
		return nil
	}
	return t.Save(u)
}

func (t Tx) saveSource(u *Update) (err error) {
	s := &u.Source
	if s.ID == 0 {
		s.ID, err = t.sql.Insert(`INSERT INTO sources (path, part, kind, gone, dropped, stamp) VALUES (?, ?, ?, ?, ?, ?)`,
			s.Path, s.Part, string(s.Kind), s.Gone, s.Dropped, s.Stamp)
		return err
	}
	if *s == u.base.Source {
		return nil
	}
	return t.sql.Exec(`UPDATE sources SET gone = ? WHERE id = ?`, s.Gone, s.ID)
}

// rewriteVersion updates a version's row, and returns the pieces that it lets go of.
func (t Tx) rewriteVersion(u *Update) ([]int64, error) {
	err := t.sql.Exec(`UPDATE versions SET size = ?, digest = ?, modified = ?, format = ?, converted = ? WHERE id = ?`,
		u.Size, u.Digest, u.Modified, u.Format, u.Converted, u.ID)
	if err != nil || u.kept == len(u.pieces) {
		return nil, err
	}
	return t.unlinkPieces(u.ID, u.pieces[u.kept].offset)
}

func (t Tx) unlinkPieces(version, from int64) ([]int64, error) {
	const query = `DELETE FROM version_pieces WHERE version = ? AND offset >= ? RETURNING piece`
	return db.Collect(t.sql, query, db.Args(version, from), db.ScanOne[int64])
}

// savePatch leaves a piece whole if another source uses it. Forgetting this source could not otherwise delete its base.
func (t Tx) savePatch(source int64, p patch) error {
	return t.sql.Exec(`UPDATE pieces SET base = (SELECT id FROM pieces WHERE hash = ?2), data = ?3
		WHERE hash = ?1 AND base IS NULL AND length(data) > 2 * length(?3)
		AND NOT EXISTS (SELECT 1 FROM version_pieces JOIN versions ON versions.id = version WHERE piece = pieces.id AND source <> ?4)`,
		p.hash[:], p.base[:], p.data, source)
}

func (t Tx) deleteVersion(v Version) error {
	unused, err := t.unlinkPieces(v.ID, 0)
	if err != nil {
		return err
	}
	if err := t.sql.Exec(`DELETE FROM versions WHERE id = ?`, v.ID); err != nil {
		return err
	}
	const emptySource = `DELETE FROM sources WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM versions WHERE source = ?1)`
	if err := t.sql.Exec(emptySource, v.Source.ID); err != nil {
		return err
	}
	return t.release(unused...)
}
