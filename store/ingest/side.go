package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/disk"
)

// sideFiles lends a reader the files beside a transcript: from the disk while the agent has them, and from the archive after that.
type sideFiles struct {
	ctx        context.Context
	archive    *archive.Archive
	transcript string
	// onDisk says that the transcript is the agent's current one, so that what lies beside it is its own.
	onDisk bool

	// found holds those that were asked for, by path.
	found map[string]store.Side
	err   error
}

func sideFileAt(path string) store.File {
	info, err := os.Lstat(path)
	if err != nil {
		return store.File{Path: path, Size: -1}
	}
	return store.File{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// SideFile implements reader.Sink.
func (s *sideFiles) SideFile(owner replay.Head, folder, name string) ([]byte, bool) {
	path := filepath.Join(folder, name)
	side := store.Side{Owner: owner.ID}
	side.Name, _ = filepath.Rel(filepath.Dir(s.transcript), path)
	var content []byte
	var found bool
	if s.onDisk {
		side.File = sideFileAt(path)
		if side.Size >= 0 {
			content, found = disk.SideFile(folder, name)
		}
	}
	stored, err := s.stored(owner, path)
	if err == nil {
		content, err = s.choose(&side, stored, content)
	}
	if !errors.Is(err, db.ErrDamaged) {
		s.err = cmp.Or(s.err, err)
	}
	s.found[path] = side
	return content, found || len(content) > 0
}

// stored finds the archive's copy. That belongs to the session and not to the path, so a transcript that moves keeps it.
func (s *sideFiles) stored(owner replay.Head, path string) (*archive.Content, error) {
	part := owner.Agent + "/" + cmp.Or(owner.Parent, owner.ID) + "/" + filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
	stored, err := s.archive.Content(s.ctx, func(t archive.Tx) (archive.Version, error) {
		here, err := t.Latest(path, part)
		if err != nil || here.ID != 0 || !archive.IsGlobal(owner) {
			return here, err
		}
		return t.LatestSideFile(part)
	})
	if stored.ID == 0 {
		stored.Source = archive.Source{Path: path, Part: part, Kind: archive.Side}
	}
	return stored, err
}

// choose returns the content to read, and notes in side how the archive has it or will.
func (s *sideFiles) choose(side *store.Side, stored *archive.Content, onDisk []byte) ([]byte, error) {
	side.Version = stored.ID
	if int64(len(onDisk)) == stored.Size && (stored.ID == 0 || stored.Starts(sectionOf(onDisk))) {
		return onDisk, nil
	}
	if int64(len(onDisk)) < stored.Size {
		// A file that is gone or cut short has lost what the archive still has.
		kept, err := io.ReadAll(stored.From(s.ctx, 0))
		if len(onDisk) == 0 || err == nil && bytes.HasPrefix(kept, onDisk) {
			return kept, err
		}
	}
	side.Update = stored.Next()
	side.Update.Modified = side.Modified / 1e6
	_, _ = side.Update.Write(onDisk) // it writes to memory
	return onDisk, side.Update.Finish(s.ctx)
}

// keepFolder archives the files under a folder that no record has named, but for those that are as they were.
func (s *sideFiles) keepFolder(owner replay.Head, folder string, known []store.SideFile) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if _, asked := s.found[path]; err != nil || asked || !entry.Type().IsRegular() || formats.Candidate(path) {
			return nil //nolint:nilerr // most sessions have no such folder
		}
		now := sideFileAt(path)
		if name, err := filepath.Rel(folder, path); err == nil && !slices.ContainsFunc(known, func(k store.SideFile) bool { return k.File == now }) {
			s.SideFile(owner, folder, name)
		}
		return nil
	})
}
