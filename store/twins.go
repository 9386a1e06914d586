package store

import (
	"turnfold/replay/formats"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Some agents tell a chat in two files. The archive keeps both, but one that is outdone is no copy: what it words differently
// is not an earlier version. This goes by the archive alone, so the order in which they are read makes no difference.

// dropOutdoneTwin drops the copies that a version's pair has outdone, and says whether the version is itself outdone.
func (b *Batch) dropOutdoneTwin(version archive.Version) (outdone bool, err error) {
	pair := formats.PairOf(version.Source.Path)
	if pair == nil {
		return false, nil
	}
	better, err := b.Archive.Latest(pair.Better, "")
	if err != nil || better.ID == 0 {
		return false, err
	}
	lesser, err := b.Archive.Latest(pair.Lesser, "")
	if err != nil || lesser.ID == 0 {
		return false, err
	}
	goesOnAlone := better.Source.Gone && lesser.Present() && lesser.Modified > better.Modified
	if goesOnAlone || !pair.Outdoes(better.Size, lesser.Size) {
		return false, nil
	}
	versions, err := db.Collect(b.SQL, `SELECT id FROM versions v WHERE source = ? AND EXISTS (SELECT 1 FROM copies WHERE version = v.id)`,
		db.Args(lesser.Source.ID), db.ScanOne[int64])
	if err != nil {
		return false, err
	}
	for _, id := range versions {
		if err := b.dropCopies(id, nil); err != nil {
			return false, err
		}
	}
	return version.Source.Path == pair.Lesser, nil
}
