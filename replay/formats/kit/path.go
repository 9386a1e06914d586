package kit

import (
	"os"
	"path/filepath"
	"strings"
)

const maxSideFile = 1 << 20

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

// ReadSideFile returns a small regular file's text, or "". It follows no link.
func ReadSideFile(folder, name string) string {
	path := filepath.Join(folder, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSideFile {
		return ""
	}
	data, _ := os.ReadFile(path) // a session reads well enough without it
	return strings.ToValidUTF8(string(data), "\uFFFD")
}
