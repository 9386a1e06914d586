package reader

import (
	"io/fs"
	"path/filepath"
	"strings"
)

// Stem is a file's name without its extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Below returns the elements of path after the last occurrence of folder, which
// is written with slashes. It is nil if path is not under such a folder.
func Below(path, folder string) []string {
	path = "/" + filepath.ToSlash(path)
	at := strings.LastIndex(path, "/"+folder+"/")
	if at < 0 {
		return nil
	}
	return strings.Split(path[at+len(folder)+2:], "/")
}

// Glob lists what matches a pattern, written with slashes, below a folder.
func Glob(disk fs.FS, folder, pattern string) []string {
	first, rest, deeper := strings.Cut(pattern, "/")
	var found []string
	entries, _ := fs.ReadDir(disk, folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch matches, _ := filepath.Match(first, entry.Name()); {
		case matches && deeper:
			found = append(found, Glob(disk, path, rest)...)
		case matches:
			found = append(found, path)
		}
	}
	return found
}
