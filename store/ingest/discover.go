package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"turnfold/replay/formats"
)

// file is a possible transcript, as it is now.
type file struct {
	path string
	size int64
	// modified is in Unix nanoseconds.
	modified int64
}

// fileAt counts a database's journal as part of it, since writes go there first.
func fileAt(path string, info fs.FileInfo) file {
	f := file{path, info.Size(), info.ModTime().UnixNano()}
	if journal := formats.Journal(path); journal != nil {
		f.size, f.modified = f.size+journal.Size(), max(f.modified, journal.ModTime().UnixNano())
		// A commit shows only some time after it is written, so a fresh journal counts as still changing.
		if time.Since(journal.ModTime()).Abs() < time.Second {
			f.modified = time.Now().UnixNano()
		}
	}
	return f
}

// Problem is a file or folder that could not be read.
type Problem struct{ Path, Cause string }

// Cause words an error without the path and the system call.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// Resolve makes the paths that a user named absolute and real, and adds the
// places where the subagents of named files are.
func Resolve(paths []string) ([]string, error) {
	var roots []string
	for _, path := range paths {
		root, err := filepath.Abs(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		root = Real(root)
		roots = append(append(roots, root), formats.Companions(root)...)
	}
	return roots, nil
}

// Real resolves the links in as much of an absolute path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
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
		var source *formats.Source
		if source, err = formats.Open(path, formats.Position{}); err == nil {
			source.Close()
		}
	}
	return err
}

// folder is one that was walked.
type folder struct {
	path    string
	entries int
	// newest is the latest change to it or to anything under it, in Unix nanoseconds.
	newest int64
}

// walk finds the files under some roots. It follows links, and enters each real folder once.
type walk struct {
	files    []file
	folders  []folder
	problems []Problem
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
		w.problems = append(w.problems, Problem{path, Cause(err)})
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
		w.problems = append(w.problems, Problem{path, Cause(err)})
	}
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		resolvedChild := child
		if resolved != path {
			resolvedChild = filepath.Join(resolved, entry.Name())
		}
		switch {
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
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
	w.folders = append(w.folders, folder{path, len(entries), newest})
	return newest
}

// gone says whether a file is confirmed not to exist. An unreadable one may.
func gone(path string) bool {
	_, err := os.Stat(path)
	return absent(err)
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
