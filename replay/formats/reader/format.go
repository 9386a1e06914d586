// Package reader is what every format's reader is written against.
package reader

import (
	"io"
	"io/fs"
	"slices"

	"github.com/tidwall/gjson"
)

// Format describes one kind of transcript. It sets the fields for each
// form that it comes in: lines, a whole document or a database.
type Format struct {
	Name string

	// ClaimsRecord recognises one of a file's first lines, which may be cut short.
	ClaimsRecord func(record gjson.Result) bool
	NewLines     func(path string) Lines

	// ClaimsDocument recognises the start of a file.
	ClaimsDocument func(start string) bool
	ReadDocument   func(path string, body io.Reader, out *Out) error
	// ChatID is set where a document can be a list of chats, each of which is a document too. It names one.
	ChatID func(item gjson.Result) string

	Database *Database

	// Roots lists the folders and files where the agent keeps transcripts. Optional, as are the rest.
	Roots func(env Env) []string
	// InProject is the file, written with slashes, that the agent keeps in each project. Roots then lists those that it knows of.
	InProject string
	// Base returns, from a transcript's first record, how the name of the file that holds its earlier history ends,
	// without its extensions.
	Base func(first gjson.Result) string
	// Wants asks for files in folders whose extension is not one of JSON's.
	Wants func(path string) bool
	// Folders says where transcripts can be in the agent's folders that hold much else.
	Folders []Folder
	// SideFile recognises what the agent keeps beside its transcripts.
	SideFile func(path string) bool
	// SideFields names all the members to keep of a side file that also holds settings, and is nil for any other file.
	SideFields func(path string) []string
	// Twins is set if the agent tells each chat in two files.
	Twins *Twins
	// Companions lists the files and folders that hold a transcript's subagents.
	Companions func(disk fs.FS, path string) []string
	// Attachments lists the folders whose files are archived and restored with a transcript, though no record may name them.
	// The transcripts among them are sources of their own.
	Attachments func(path string) []string
	// PartOf names the chat whose file this is, where a chat can go on in a new file. Parts are read in the
	// order of their names, and the first has none. FindParts lists all the chat's files.
	PartOf    func(path string) (id, part string)
	FindParts func(disk fs.FS, path string) []string
	// Statuses lists what the agent's processes say of their sessions.
	Statuses func(env Env) []Status
	// Resume is the command that resumes a session whose Head.Agent is Name.
	Resume func(id string) []string

	// Forked is set by Fork.
	Forked *Fork
}

// Lines reads a file record by record. It is saved as JSON between appends, so
// all that it must remember goes in exported fields.
type Lines interface {
	Record(record gjson.Result, out *Out)
}

// Borrower is a Lines that can also take a record in memory which the next line overwrites.
// That saves a copy where most of a file is never shown.
type Borrower interface {
	// Borrow is Record, but copies whatever it keeps or emits.
	Borrow(record string, out *Out)
}

// ResumeWith makes a Format.Resume that puts the id after some words.
func ResumeWith(words ...string) func(id string) []string {
	return func(id string) []string { return append(slices.Clone(words), id) }
}
