package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"turnfold/replay/formats/reader"
)

var extensions = []string{".jsonl", ".ndjson", ".json", ".log", ".zip"}

// Candidate says whether a file that was found in a folder is worth opening.
func Candidate(path string) bool {
	path = strings.TrimSuffix(path, ".zst")
	wanted := HasUsualExtension(path) || slices.ContainsFunc(table, func(f *reader.Format) bool { return f.Wants != nil && f.Wants(path) })
	isSideFile := func(f *reader.Format) bool { return f.SideFile != nil && f.SideFile(path) }
	return wanted && !outOfBounds(path, false) && !slices.ContainsFunc(table, isSideFile)
}

// WorthEntering says whether there can be a transcript anywhere under a folder.
func WorthEntering(folder string) bool { return !outOfBounds(folder, true) }

// outOfBounds says that a path is in an agent's folder, and not where any agent keeps transcripts there.
func outOfBounds(path string, isFolder bool) (outside bool) {
	path = "/" + filepath.ToSlash(path)
	for _, format := range table {
		for _, folder := range format.Folders {
			inside, allowed := folder.Allows(path, isFolder)
			if allowed {
				return false
			}
			outside = outside || inside
		}
	}
	return outside
}

// HasUsualExtension says whether a file is named as JSON, a log or a zip is.
func HasUsualExtension(path string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".zst"))))
}
