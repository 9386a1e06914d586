package library

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/disk"
)

// parentOnDisk finds the session that started a subagent whose file was named alone, since the
// parent may be all that gives a secret away. It is nil if there is none, or none near the file.
func parentOnDisk(ctx context.Context, path string, subagent *replay.Played) *replay.Played {
	if subagent.Parent == "" {
		return nil
	}
	for _, file := range filesNear(path, subagent.Parent) {
		// One that cannot be read is not the parent.
		sessions, _ := disk.Play(ctx, file, replay.TurnsOnly, new(chunk.Spool).Tapes)
		for _, session := range sessions {
			if session.ID == subagent.Parent {
				return session
			}
		}
	}
	return nil
}

// filesNear lists the files that have the start of id in their names, in the folders above path and in those of other days.
func filesNear(path, id string) (files []string) {
	const levels, idStart = 5, 8
	dir, _ := filepath.Abs(path)
	for range levels {
		dir = filepath.Dir(dir)
		for _, pattern := range []string{"*.json*", "[0-9][0-9][0-9][0-9]/[0-9][0-9]/[0-9][0-9]/*.json*"} {
			names, _ := fs.Glob(os.DirFS(dir), pattern)
			for _, name := range names {
				if strings.Contains(filepath.Base(name), id[:min(len(id), idStart)]) {
					files = append(files, filepath.Join(dir, name))
				}
			}
		}
	}
	return files
}
