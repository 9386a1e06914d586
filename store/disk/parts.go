package disk

import (
	"io"
	"iter"
	"maps"
	"os"
	"slices"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
)

// Parts maps the name of each part of the chat at path to the file that holds it.
func Parts(format *reader.Format, path string) map[string]string {
	parts := map[string]string{}
	for _, file := range format.FindParts(FS{}, path) {
		id, part := format.PartOf(file)
		if info, err := os.Stat(file); id != "" && err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			parts[part] = file
		}
	}
	return parts
}

// Lend gives a file's content to use for the time of the call, and returns what use does. A file that cannot be opened is passed over.
func Lend(path string, use func(io.Reader) bool) bool {
	file, _, err := Open(path)
	if err != nil {
		return true
	}
	defer file.Close()
	return use(file)
}

// earlierThan finds on the disk the files that the one at path continues.
func earlierThan(path string) formats.Earlier {
	return func(format *reader.Format, _, own string) iter.Seq[io.Reader] {
		return func(yield func(io.Reader) bool) {
			parts := Parts(format, path)
			for _, part := range slices.Sorted(maps.Keys(parts)) {
				if part >= own || !Lend(parts[part], yield) {
					return
				}
			}
		}
	}
}
