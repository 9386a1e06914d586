// Package formats is the table of readers, and reads any transcript by its content. It touches no file.
package formats

import (
	"cmp"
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

// Statuses lists what agents' processes say of their sessions. A process may since have died.
func Statuses(env reader.Env) []reader.Status {
	var statuses []reader.Status
	for _, format := range table {
		if format.Statuses != nil {
			statuses = append(statuses, format.Statuses(env)...)
		}
	}
	return statuses
}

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

// RootsOf lists the places where the agent that writes a format looks for its transcripts.
func RootsOf(name string, env reader.Env) []string {
	if format := named(name); format != nil && format.Roots != nil {
		return format.Roots(env)
	}
	return nil
}

// AttachmentsOf lists the folders that belong to a transcript in the named format.
func AttachmentsOf(name, path string) []string {
	if format := named(name); format != nil && format.Attachments != nil {
		return format.Attachments(path)
	}
	return nil
}

// Resume is the command that resumes the session in its agent, or nil.
func Resume(head replay.Head) []string {
	format := named(head.Agent)
	// An id that starts with a dash would be taken for a flag.
	if format == nil || format.Resume == nil || head.Surface != replay.Main || head.InEditor ||
		strings.HasPrefix(cmp.Or(head.ResumeID, head.ID), "-") {
		return nil
	}
	return format.Resume(cmp.Or(head.ResumeID, head.ID))
}

func named(name string) *reader.Format {
	for _, format := range table {
		if format.Name == name {
			return format
		}
	}
	return nil
}

// forkOf returns the fork of a format that owns a file, or else the format. The query is nil but for a database.
func forkOf(format *reader.Format, path string, query reader.Query) *reader.Format {
	for _, other := range table {
		if other.Forked != nil && other.Forked.Owns(format, path, query) {
			return other
		}
	}
	return format
}

// claim finds the format of a file that starts with start.
func claim(start string) (*reader.Format, shape) {
	if name, isRows := strings.CutPrefix(start, rowsHeader); isRows {
		format := named(gjson.Parse(name).Str)
		if format != nil && format.Database != nil && format.Database.Read == nil {
			return format, asLines
		}
		return format, asRows
	}
	for _, format := range table {
		if format.ClaimsDocument != nil && format.ClaimsDocument(start) {
			return format, asDocument
		}
	}
	for line := range strings.Lines(start) {
		line = strings.TrimLeft(line, linePadding)
		if !strings.HasPrefix(line, "{") {
			continue
		}
		for _, format := range table {
			if format.ClaimsRecord != nil && format.ClaimsRecord(gjson.Parse(line)) {
				return format, asLines
			}
		}
	}
	return nil, asLines
}
