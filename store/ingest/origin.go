package ingest

import (
	"io/fs"
	"path/filepath"
	"sync"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/disk"
)

// origin is the machine that a transcript is on. Reading one reaches other files only through it,
// so that nothing which another machine sends can name a file on this one.
type origin interface {
	// sideFile reads a file beside a transcript, of which the archive has stored. A missing one has the size -1.
	sideFile(folder, name string, stored *archive.Content) (file store.File, content []byte, found bool)
	// attachments lists the files under a folder that are no transcripts.
	attachments(folder string) []store.File
	// parts is disk.Parts, and lists only files of this machine.
	parts(format *reader.Format, path string) map[string]string
	// repository is disk.Repository.
	repository(dir string) string
}

func (w *worker) originOf(path string) origin {
	switch {
	case archive.MachineOf(path) == "":
		return &w.local
	case w.remote != nil:
		return w.remote
	}
	return absentMachine{}
}

// thisMachine remembers repositories, since most files share a few folders. It must not outlast the files that are being read.
type thisMachine struct{ repositories sync.Map }

func (*thisMachine) sideFile(folder, name string, _ *archive.Content) (file store.File, content []byte, found bool) {
	if file = SideFileAt(filepath.Join(folder, name)); file.Size >= 0 {
		content, found = disk.SideFile(folder, name)
	}
	return file, content, found
}

func (*thisMachine) attachments(folder string) []store.File { return Attachments(folder) }

// Attachments lists the files under a folder that are no transcripts.
func Attachments(folder string) (files []store.File) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !formats.Candidate(path) {
			files = append(files, SideFileAt(path))
		}
		return nil // most sessions have no such folder
	})
	return files
}

func (*thisMachine) parts(format *reader.Format, path string) map[string]string {
	return disk.Parts(format, path)
}

func (m *thisMachine) repository(dir string) string {
	if found, known := m.repositories.Load(dir); known {
		return found.(string)
	}
	found := disk.Repository(dir)
	m.repositories.Store(dir, found)
	return found
}

// absentMachine is another machine, whose transcript is being read from the archive alone.
type absentMachine struct{}

func (absentMachine) sideFile(folder, name string, _ *archive.Content) (store.File, []byte, bool) {
	return store.File{Path: filepath.Join(folder, name), Size: -1}, nil, false
}

func (absentMachine) attachments(string) []store.File                { return nil }
func (absentMachine) parts(*reader.Format, string) map[string]string { return nil }
func (absentMachine) repository(string) string                       { return "" }
