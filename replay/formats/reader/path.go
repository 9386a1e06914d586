package reader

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

// ReadSideFile returns the text of a small file beside a transcript, or "".
func ReadSideFile(folder, name string) string {
	text, _ := ReadInside(folder, name, maxSideFile)
	return text
}

// ReadInside reads a regular file of up to limit bytes. The file may not be a
// link, and neither name nor a linked folder can lead out of folder.
func ReadInside(folder, name string, limit int64) (string, bool) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", false
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > limit {
		return "", false
	}
	data, err := root.ReadFile(name)
	return ValidText(data), err == nil
}
