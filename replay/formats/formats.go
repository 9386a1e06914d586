// Package formats is the table of readers, and reads any transcript by its content. It touches no file.
package formats

import (
	"cmp"
	"strings"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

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
