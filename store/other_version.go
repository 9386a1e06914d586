package store

import (
	"slices"

	"turnfold/store/chunk"
	"turnfold/store/db"
)

// OtherVersion is a copy of a session that holds something which the shown one lacks.
type OtherVersion struct {
	ID       int64
	Path     string
	Modified int64
	Dropped  bool
	// Items counts the content that only it holds, and FirstSeq is the event that has the first.
	Items, FirstSeq int
}

// OtherVersions lists them newest first. One that adds nothing to those before it is left out.
func (t *Tx) OtherVersions(session *Session) ([]OtherVersion, error) {
	chunks, err := t.listChunks(`session = ? AND version > 0`, session.Key)
	if err != nil {
		return nil, err
	}
	var others []OtherVersion
	var listed []Chunk
	for _, chunks := range byVersion(chunks) {
		known := marksOf(listed...)
		if !slices.ContainsFunc(chunks, func(c Chunk) bool { return !known.holdsAll(c) }) {
			continue
		}
		other, err := t.describeOther(chunks)
		if err != nil {
			return nil, err
		}
		others, listed = append(others, other), append(listed, chunks...)
	}
	return others, nil
}

// WithOtherVersions lists the sessions that may have any.
func (t *Tx) WithOtherVersions() ([]int64, error) {
	return db.Collect(t.SQL, `SELECT DISTINCT session FROM chunks WHERE version > 0`, nil, db.ScanOne[int64])
}

func (t *Tx) describeOther(chunks []Chunk) (OtherVersion, error) {
	other := OtherVersion{ID: chunks[0].Version}
	for _, c := range chunks {
		other.Items += len(c.marks) / 8
	}
	err := t.SQL.Get(`SELECT path, modified, dropped FROM versions WHERE id = ?`,
		db.Args(other.ID), &other.Path, &other.Modified, &other.Dropped)
	if err != nil {
		return other, err
	}
	other.FirstSeq = -1
	err = t.eachRecord(chunks[0], func(record chunk.Record) {
		if other.FirstSeq < 0 {
			other.FirstSeq = record.Seq
		}
	})
	return other, err
}
