// Package disk reads the agents' own files and databases, and never writes to them.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"turnfold/replay/formats"
)

// MaxSideFile is the size of the largest file beside a transcript that is read, in bytes.
const MaxSideFile = 64 << 20

// ErrNotRegular refuses a pipe or a device, which could block for ever.
var ErrNotRegular = errors.New("it is not a regular file")

// Open opens a regular file.
func Open(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		return nil, nil, errors.New("it is a folder; name one transcript in it")
	}
	if !info.Mode().IsRegular() {
		return nil, nil, ErrNotRegular
	}
	file, err := openShared(path)
	return file, info, err
}

// SideFile reads a regular file. It may not be a link, and neither name nor a linked folder can lead out of folder.
func SideFile(folder, name string) ([]byte, bool) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, false
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > MaxSideFile {
		return nil, false
	}
	data, err := root.ReadFile(name)
	return formats.KeptOf(filepath.Join(folder, name), data), err == nil
}

// Cause words an error without the path and the system call.
func Cause(err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err.Error()
	}
	return err.Error()
}

// FS is the whole disk, for readers that look for related files. It takes the system's own paths.
type FS struct{}

// Open implements fs.FS, for regular files only.
func (FS) Open(path string) (fs.File, error) {
	file, _, err := Open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat implements fs.StatFS.
func (FS) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements fs.ReadDirFS.
func (FS) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// Lstat implements fs.ReadLinkFS.
func (FS) Lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

// ReadLink implements fs.ReadLinkFS.
func (FS) ReadLink(path string) (string, error) { return os.Readlink(path) }

// SizeOf is a file's size, or -1 if it cannot be found.
func SizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}
