package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// sideFiles lends a reader the files beside a transcript: from the disk while the agent has them, and from the archive after that.
type sideFiles struct {
	ctx        context.Context
	archive    *archive.Archive
	transcript string
	machine    archive.Machine
	origin     origin
	// onDisk says that the transcript is the agent's current one, so that what lies beside it is its own.
	onDisk bool

	// found holds those that were asked for, by path.
	found map[string]store.Side
	err   error
}

func (w *worker) sideFilesOf(transcript string, onDisk bool) *sideFiles {
	return &sideFiles{
		ctx: w.ctx, archive: w.cache.Archive, transcript: transcript, machine: archive.MachineOf(transcript), origin: w.originOf(transcript),
		onDisk: onDisk, found: map[string]store.Side{},
	}
}

// SideFileAt is how a file beside a transcript is now. A missing one has the size -1.
func SideFileAt(path string) store.File {
	info, err := os.Lstat(path)
	if err != nil {
		return store.File{Path: path, Size: -1}
	}
	return store.File{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// SideFile implements reader.Sink.
func (s *sideFiles) SideFile(owner replay.Head, folder, name string) ([]byte, bool) {
	folder = s.machine.Path(folder)
	path := filepath.Join(folder, name)
	side := store.Side{Owner: owner.ID}
	side.Name, _ = filepath.Rel(filepath.Dir(s.transcript), path)
	var content []byte
	var found bool
	stored, err := s.stored(owner, path)
	if s.onDisk {
		side.File, content, found = s.origin.sideFile(folder, name, stored)
	}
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
	part := s.machine.Scope(owner.Agent) + "/" + cmp.Or(owner.Parent, owner.ID) + "/" +
		filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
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
	for _, now := range s.origin.attachments(folder) {
		if _, asked := s.found[now.Path]; asked || slices.ContainsFunc(known, func(k store.SideFile) bool { return k.File == now }) {
			continue
		}
		if name, err := filepath.Rel(folder, now.Path); err == nil && filepath.IsLocal(name) {
			s.SideFile(owner, folder, name)
		}
	}
}
