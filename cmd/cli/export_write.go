package cli

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	partialNames = ".turnfold-*.partial"
	// abandonedAfter is far longer than a running export goes without writing.
	abandonedAfter = 10 * time.Minute
)

// writeWhole makes a file appear whole or not at all, so that a failure leaves an earlier one as it was.
func writeWhole(path string, write func(io.Writer) error) error {
	mode := fs.FileMode(0o600)
	if info, err := os.Lstat(path); err == nil {
		// A device, a pipe or a link, such as /dev/stdout, must stay what it is, and a read-only file must refuse.
		if mode = info.Mode(); !mode.IsRegular() || mode&0o200 == 0 {
			return writeInPlace(path, write)
		}
	}
	partial, err := createPartial(filepath.Dir(path))
	if err != nil {
		// The file may be writable though its folder is not. If it is not, the error names it.
		return writeInPlace(path, write)
	}
	defer os.Remove(partial.path)
	if err = write(partial); err == nil && partial.nameless {
		err = giveName(partial.File, partial.path)
	}
	// Some file systems have no modes.
	_ = partial.Chmod(mode)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.path, path)
}

// partialFile is a file that is being written. Where the system allows, it has no name yet, so that even a kill leaves nothing.
type partialFile struct {
	*os.File
	path     string
	nameless bool
}

func createPartial(dir string) (partialFile, error) {
	removeAbandoned(dir)
	path := filepath.Join(dir, strings.Replace(partialNames, "*", rand.Text(), 1))
	if file, err := createNameless(dir); err == nil {
		return partialFile{file, path, true}, nil
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	return partialFile{file, path, false}, err
}

// removeAbandoned clears up after exports that were killed. What it cannot remove is no reason to fail.
func removeAbandoned(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), partialNames)
	for _, name := range names {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(path)
		}
	}
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err = write(file); err != nil {
		// Half a document could pass for a whole one. A pipe cannot be emptied.
		_ = file.Truncate(0)
	}
	return cmp.Or(err, file.Close())
}
