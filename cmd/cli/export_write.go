package cli

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	partial, err := os.CreateTemp(filepath.Dir(path), ".turnfold-*.partial")
	if err != nil {
		// The file may be writable though its folder is not. If it is not, the error names it.
		return writeInPlace(path, write)
	}
	defer os.Remove(partial.Name())
	err = write(partial)
	// Some file systems have no modes.
	_ = partial.Chmod(mode)
	if err := cmp.Or(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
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
