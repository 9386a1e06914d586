// Package feed is the talk between this machine and `turnfold feed` on another, over the standard input and output of a command
// such as ssh. The sender tells which files have changed, and the receiver asks for what its archive lacks of them.
// So the sender keeps nothing, and a new connection goes on from wherever the last one was cut.
package feed

import (
	"time"

	"turnfold/store"
	"turnfold/store/archive"
)

// Protocol goes up when a release can no longer talk to earlier ones. Adding a field does not need that.
const Protocol = 1

// The limits, which the receiver enforces.
const (
	// SliceBytes is how much of a log one reply holds, and so the most that a cut connection costs of it.
	SliceBytes = 4 << 20
	// PageBytes is how much of a database's new chats one reply holds.
	PageBytes = 16 << 20
	// MaxWhole is the size of the largest document or chat that cannot be read a slice at a time, and MaxLog that of one which can.
	MaxWhole = 256 << 20
	MaxLog   = 8 << 30
	// PageItems is the most files, chats, problems or statuses that one message lists.
	PageItems = 2000
	// MaxFiles counts a machine's transcripts, and MaxParts the chats in one of them.
	MaxFiles = 500_000
	MaxParts = 500_000
)

// Heartbeat is how often a sender with nothing to say says so.
const Heartbeat = 5 * time.Second

// Kind is what a request asks for.
type Kind string

// The kinds of request.
const (
	// ReadTranscript, ReadSide and ReadPart ask for the bytes that the receiver lacks. Name is a file's in the folder at Path, or a part's.
	ReadTranscript Kind = "transcript"
	ReadSide       Kind = "side"
	ReadPart       Kind = "part"
	// ListParts asks which chats of a database or an export have changed.
	ListParts Kind = "parts"
	// ListAttachments asks for the files under a folder that are no transcripts.
	ListAttachments Kind = "attachments"
	// FindRepository asks which repository a folder is in.
	FindRepository Kind = "repository"
	// LookIn asks for the transcripts that are kept in Projects to be offered too. News of them comes before the reply.
	LookIn Kind = "projects"
	// FindAbsent asks which of Files are gone, and WatchSides for news when any of them is no longer as given.
	FindAbsent Kind = "absent"
	WatchSides Kind = "watch"
	// Compare asks whether a file is there and starts with the Spans, and Restore has the payload written as a new one.
	Compare Kind = "compare"
	Restore Kind = "restore"
)

// Request is from the receiver. Paths have forward slashes, and start with one.
type Request struct {
	ID         int64
	Kind       Kind
	Path, Name string `json:",omitzero"`
	// Have is the size of the receiver's copy, which Spans tell from any other.
	Have  int64          `json:",omitzero"`
	Spans []archive.Span `json:",omitzero"`
	// Limit bounds the reply's payload.
	Limit int64 `json:",omitzero"`
	// Whole asks for no slice. The payload is then the Signature of the receiver's copy.
	Whole bool `json:",omitzero"`
	// Parts are those that the receiver has.
	Parts    []Part       `json:",omitzero"`
	Files    []store.File `json:",omitzero"`
	Projects []string     `json:",omitzero"`
}

// Part is a chat in a database or an export.
type Part struct {
	Name, Stamp string
	Format      string `json:",omitzero"`
	IsRows      bool   `json:",omitzero"`
	// After is as in formats.Part.
	Size, After int64 `json:",omitzero"`
	// Sent says, in a reply, that the content is next in the payload and, in a request, that an earlier page listed it.
	Sent bool `json:",omitzero"`
}

// Reply is from the sender. With no ID it is news, or a heartbeat.
type Reply struct {
	ID      int64    `json:",omitzero"`
	News    *News    `json:",omitzero"`
	Problem *Problem `json:",omitzero"`
	// File is how the file was when it was read.
	File store.File `json:",omitzero"`
	// Grown says that the payload follows the receiver's copy, and Delta that it is a Difference from it.
	Grown, Delta bool `json:",omitzero"`
	// More says that the payload is a slice, or that Parts is a page.
	More bool `json:",omitzero"`
	// Needs is the size of content that must be asked for Whole, and HasParts says that the file is a database or an export.
	Needs    int64        `json:",omitzero"`
	HasParts bool         `json:",omitzero"`
	Parts    []Part       `json:",omitzero"`
	Files    []store.File `json:",omitzero"`
	// Names are those of files or parts that are gone, or that of a repository.
	Names []string `json:",omitzero"`
}

// News is what has changed on the sender's machine.
type News struct {
	// Files are transcripts, of which one that is gone has the size -1. Sides are the files beside them.
	Files, Sides []store.File `json:",omitzero"`
	// Scan follows the files of a look at every folder, if it is the first or has found other problems.
	Scan     *Scan     `json:",omitzero"`
	Statuses *Statuses `json:",omitzero"`
}

// Scan lists the folders that cannot be read.
type Scan struct{ Problems []store.Problem }

// Statuses is all that agents' processes say, and Now the clock of their machine in Unix milliseconds.
type Statuses struct {
	Now int64
	Of  []Status
}

// Status is what a process says of one session.
type Status struct {
	store.AgentID
	store.Status
}
