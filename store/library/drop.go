package library

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/disk"
)

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN._-]+|^\.+`)

// Dropped is what came of a file that was dropped on the page.
type Dropped struct {
	// Sessions leaves out subagents, unless the file holds nothing else.
	Sessions []*store.Session
	// Forgotten counts the chats that were left out.
	Forgotten int
	// Problem says why some or all of the file could not be read.
	Problem string
}

// Drop reads a file into the archive, which then holds the only copy. With bringBack, its forgotten chats are no longer kept out.
func (l *Library) Drop(ctx context.Context, name string, content io.Reader, bringBack bool) (dropped Dropped, err error) {
	saved, path, err := l.saveDrop(name, content)
	if saved != "" {
		defer os.Remove(saved)
	}
	if err != nil {
		return dropped, err
	}
	read, err := l.indexer.Drop(ctx, saved, path)
	if err == nil && bringBack && len(read.Forgotten) > 0 {
		if err = l.bringBack(ctx, read.Forgotten); err == nil {
			read, err = l.indexer.Drop(ctx, saved, path)
		}
	}
	if err != nil {
		return dropped, err
	}
	if read.Problem != nil {
		dropped.Problem = disk.Cause(read.Problem)
	}
	dropped.Forgotten = countChats(read.Forgotten)
	dropped.Sessions, err = store.Get(ctx, l.cache, func(t *store.Tx) ([]*store.Session, error) { return t.AtPath(path) })
	if len(dropped.Sessions) > 0 && dropped.Sessions[0].Parent == "" {
		dropped.Sessions = slices.DeleteFunc(dropped.Sessions, func(s *store.Session) bool { return s.Parent != "" })
	}
	return dropped, err
}

// countChats counts a chat and its subagents as one.
func countChats(chats []archive.Chat) int {
	ids := map[string]bool{}
	for _, chat := range chats {
		if chat.IsSubagent() {
			ids[chat.ParentID] = true
		} else {
			ids[chat.OwnID] = true
		}
	}
	return len(ids)
}

func (l *Library) bringBack(ctx context.Context, chats []archive.Chat) error {
	return l.cache.Write(ctx, func(b *store.Batch) error {
		for _, chat := range chats {
			if err := b.Archive.Unforget(chat); err != nil {
				return err
			}
		}
		// The agent's own files are then read again too.
		return b.FollowArchive()
	})
}

// saveDrop returns where the file is for now, and the path that it goes by: its own name, which
// readers use, in a folder named after its content, so that dropping it twice gives one source.
func (l *Library) saveDrop(name string, content io.Reader) (saved, path string, err error) {
	folder := l.inData(dropFolder)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", "", err
	}
	file, err := os.CreateTemp(folder, "upload")
	if err != nil {
		return "", "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), content)
	name = unsafeInFileName.ReplaceAllString(name[max(len(name)-150, 0):], "_")
	return file.Name(), filepath.Join(folder, hex.EncodeToString(hash.Sum(nil)[:12]), name), errors.Join(err, file.Close())
}

// clearDrops deletes the files that a killed server was reading. Another server may be reading a newer one.
func (l *Library) clearDrops() {
	const surelyAbandoned = 10 * time.Minute
	entries, _ := os.ReadDir(l.inData(dropFolder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > surelyAbandoned {
			_ = os.RemoveAll(filepath.Join(l.inData(dropFolder), entry.Name()))
		}
	}
}
