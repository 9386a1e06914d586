package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"turnfold/store/prices"
)

// TokenFile holds the owner's token.
const TokenFile = "token"

// HoldsData says whether a folder has been used as a data folder.
func HoldsData(dir string) bool {
	return isTaken(filepath.Join(dir, archiveFile)) || isTaken(filepath.Join(dir, releasedFile))
}

// Backup copies all that is not derived into a folder, and returns the names of the files.
// It writes all of them or none, and overwrites nothing.
func (l *Library) Backup(ctx context.Context, folder string) (written []string, err error) {
	plain := []string{TokenFile, prices.OwnFile, prices.ListFile}
	for _, name := range append([]string{archiveFile, sharesFile, releasedFile}, plain...) {
		if path := filepath.Join(folder, name); isTaken(path) {
			return nil, fmt.Errorf("%s exists already", path)
		}
	}
	defer func() {
		if err != nil {
			for _, name := range written {
				_ = os.Remove(filepath.Join(folder, name))
			}
		}
	}()
	// Links go first, so that the archive has the words to hide of every link in the backup.
	if err := l.Links.Store.Backup(ctx, filepath.Join(folder, sharesFile)); err != nil {
		return written, err
	}
	written = append(written, sharesFile)
	for _, name := range plain {
		content, err := os.ReadFile(l.inData(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return written, err
		}
		written = append(written, name)
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			return written, err
		}
	}
	if err := l.archive.Backup(ctx, filepath.Join(folder, archiveFile)); err != nil {
		return written, err
	}
	return append([]string{archiveFile}, written...), nil
}
