package feed

import (
	"context"
	"io"
	"slices"

	"turnfold/store"
	"turnfold/store/archive"
)

// Attachments lists the files under a folder that are no transcripts.
func (c *Conn) Attachments(folder string) ([]store.File, error) {
	reply, _, err := c.ask(Request{Kind: ListAttachments, Path: c.Machine.There(folder)}, nil)
	if err != nil {
		return nil, err
	}
	return c.ownFiles(reply.Files)
}

// Repository is disk.Repository there. The folder is as a transcript has it.
func (c *Conn) Repository(dir string) string {
	reply, _, _ := c.ask(Request{Kind: FindRepository, Name: dir}, nil)
	if len(reply.Names) != 1 || !isName(reply.Names[0]) {
		return ""
	}
	return reply.Names[0]
}

// LookIn has the machine offer the transcripts that agents keep in these projects. One that is too old for that offers none.
func (c *Conn) LookIn(projects []string) error {
	_, _, _ = c.ask(Request{Kind: LookIn, Projects: projects}, nil)
	return context.Cause(c.ctx)
}

// Absent returns those of the files that the machine no longer has.
func (c *Conn) Absent(files []store.File) (absent []string, err error) {
	for page := range slices.Chunk(files, PageItems) {
		reply, _, err := c.ask(Request{Kind: FindAbsent, Files: c.asSent(page)}, nil)
		if err != nil {
			return nil, err
		}
		for _, f := range page {
			if slices.Contains(reply.Names, c.Machine.There(f.Path)) {
				absent = append(absent, f.Path)
			}
		}
	}
	return absent, nil
}

// WatchSides asks for news of each file when it is no longer as given. Those that have been fetched are watched already.
func (c *Conn) WatchSides(files []store.File) error {
	_, _, err := c.ask(Request{Kind: WatchSides, Files: c.asSent(files)}, nil)
	return err
}

func (c *Conn) asSent(files []store.File) []store.File {
	sent := slices.Clone(files)
	for i := range sent {
		sent[i].Path = c.Machine.There(sent[i].Path)
	}
	return sent
}

// Starts says whether the file at path starts with the content. It is fs.ErrNotExist if there is none.
func (c *Conn) Starts(path string, content *archive.Content) (bool, error) {
	reply, _, err := c.ask(Request{Kind: Compare, Path: c.Machine.There(path), Have: content.Size, Spans: content.Spans(0)}, nil)
	return reply.Grown, err
}

// MaxRestore is the size of the largest file that is written back.
const MaxRestore = 1 << 30

// Restore writes a new file in an agent's folder there. It is fs.ErrExist if the name is taken.
func (c *Conn) Restore(path string, content *archive.Content) error {
	if content.Size > MaxRestore {
		return &Refused{"it is too large to send back; restore it here with --to"}
	}
	payload, err := io.ReadAll(content.From(c.ctx, 0))
	if err == nil {
		_, _, err = c.ask(Request{Kind: Restore, Path: c.Machine.There(path)}, payload)
	}
	return err
}
