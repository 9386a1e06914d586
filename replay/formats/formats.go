// Package formats is the table of readers, and reads any transcript by its content.
package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var extensions = []string{".jsonl", ".ndjson", ".json", ".log", ".zip"}

// Roots lists the folders and files where agents keep their transcripts.
func Roots(env reader.Env) []string {
	var roots []string
	for _, format := range table {
		if format.Roots != nil {
			roots = append(roots, format.Roots(env)...)
		}
	}
	return roots
}

// Candidate says whether a file that was found in a folder is worth opening.
func Candidate(path string) bool {
	path = strings.TrimSuffix(path, ".zst")
	wanted := hasUsualExtension(path) || slices.ContainsFunc(table, func(f *reader.Format) bool { return f.Wants != nil && f.Wants(path) })
	return wanted && !slices.ContainsFunc(table, func(f *reader.Format) bool { return f.SideFile != nil && f.SideFile(path) })
}

func hasUsualExtension(path string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".zst"))))
}

// Companions lists the files and folders that hold the subagents of the transcript at path.
func Companions(path string) []string {
	source, err := Open(path, Position{})
	if err != nil {
		return nil
	}
	defer source.Close()
	if source.format.Companions == nil {
		return nil
	}
	return source.format.Companions(path)
}

// Resume is the command that resumes the session in its agent, or nil.
func Resume(head replay.Head) []string {
	// An id that starts with a dash would be taken for a flag.
	if format := named(head.Agent); format != nil && format.Resume != nil && head.Surface == replay.Main && !strings.HasPrefix(head.ID, "-") {
		return format.Resume(head.ID)
	}
	return nil
}

// Current says whether a file that was read with this format and version needs no re-read.
func Current(name string, version int) bool {
	if format := named(name); format != nil {
		return format.Version == version
	}
	return version == TableVersion()
}

// TableVersion changes with any reader. It stamps files that none could read.
func TableVersion() int {
	sum := 0
	for _, format := range table {
		sum += format.Version
	}
	return sum
}

func named(name string) *reader.Format {
	for _, format := range table {
		if format.Name == name {
			return format
		}
	}
	return nil
}

// claim finds the format of a file that starts with start.
func claim(start string) (format *reader.Format, isDocument bool) {
	for _, format := range table {
		if format.ClaimsDocument != nil && format.ClaimsDocument(start) {
			return format, true
		}
	}
	for line := range strings.Lines(start) {
		line = strings.TrimLeft(line, linePadding)
		if !strings.HasPrefix(line, "{") {
			continue
		}
		for _, format := range table {
			if format.ClaimsRecord != nil && format.ClaimsRecord(gjson.Parse(line)) {
				return format, false
			}
		}
	}
	return nil, false
}
