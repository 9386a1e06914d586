package ingest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/disk"
)

// fileAt counts a database's journal as part of it, since writes go there first.
func fileAt(path string, info fs.FileInfo) store.File {
	f := store.File{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if journal := disk.Journal(path); journal != nil {
		f.Size, f.Modified = f.Size+journal.Size(), max(f.Modified, journal.ModTime().UnixNano())
		// A commit shows only some time after it is written, so a fresh journal counts as still changing.
		if time.Since(journal.ModTime()).Abs() < time.Second {
			f.Modified = time.Now().UnixNano()
		}
	}
	return f
}

// FilesAt describes the transcripts at some paths.
func FilesAt(paths []string) []store.File { return discover(paths, "").files }

// Resolve makes absolute paths real, and adds the places where the subagents of named files are.
func Resolve(paths []string) (roots []string) {
	for _, path := range paths {
		root := Real(path)
		roots = append(append(roots, root), disk.Companions(root)...)
	}
	return roots
}

// Real resolves the links in as much of an absolute path as exists.
func Real(path string) string {
	// Most agents' folders are missing, which takes one call to find out, and one for each part to resolve.
	if !Gone(path) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Check says why a path that the user named cannot be read, if it cannot.
func Check(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		_, err = os.ReadDir(path)
	} else if err == nil {
		_, err = disk.Recognise(path)
	}
	return err
}

// folder is one that was walked.
type folder struct {
	path    string
	entries []fs.DirEntry
	// newest is the latest change to it or to anything under it, in Unix nanoseconds.
	newest int64
}

// walk finds the files under some roots. It follows links, and enters each real folder once.
type walk struct {
	files    []store.File
	folders  []folder
	problems []store.Problem
	// skip is a folder to stay out of.
	skip string
	seen map[string]bool
	// links are followed last, so that a file is known by its own path if it has one here.
	links []string
}

func discover(roots []string, skip string) *walk {
	w := &walk{skip: skip, seen: map[string]bool{}}
	for _, root := range roots {
		w.visit(root, true)
	}
	for i := 0; i < len(w.links); i++ {
		w.visit(w.links[i], false)
	}
	return w
}

func (w *walk) visit(path string, named bool) {
	info, err := os.Stat(path)
	switch {
	case absent(err):
	case err != nil:
		w.problems = append(w.problems, store.Problem{Path: path, Cause: disk.Cause(err)})
	case info.IsDir():
		w.enter(path, Real(path))
	case named || formats.Candidate(path):
		w.add(path, Real(path), info)
	}
}

func (w *walk) add(path, resolved string, info fs.FileInfo) {
	if !w.seen[resolved] {
		w.seen[resolved] = true
		w.files = append(w.files, fileAt(path, info))
	}
}

func (w *walk) enter(path, resolved string) (newest int64) {
	if w.seen[resolved] || resolved == w.skip {
		return 0
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		w.problems = append(w.problems, store.Problem{Path: path, Cause: disk.Cause(err)})
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		resolvedChild := child
		if resolved != path {
			resolvedChild = filepath.Join(resolved, entry.Name())
		}
		switch {
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || !formats.WorthEntering(child)):
		case entry.IsDir():
			newest = max(newest, w.enter(child, resolvedChild))
		case entry.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, child)
		case formats.Candidate(child):
			if info, err := entry.Info(); err == nil {
				w.add(child, resolvedChild, info)
				newest = max(newest, info.ModTime().UnixNano())
			}
		}
	}
	if newest == 0 {
		if info, err := os.Stat(path); err == nil {
			newest = info.ModTime().UnixNano()
		}
	}
	w.folders = append(w.folders, folder{path, entries, newest})
	return newest
}

// Gone says whether a file is confirmed not to exist. An unreadable one may.
func Gone(path string) bool {
	_, err := os.Stat(path)
	return absent(err)
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
