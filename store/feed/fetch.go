package feed

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/disk"
)

// ErrHasParts says that a file is a database or an export, and must be read with Split.
var ErrHasParts = errors.New("it holds many chats")

// Fetcher gets content for one job, and must be closed when that has done with it.
type Fetcher struct {
	conn       *Conn
	holdsLarge bool
}

// NewFetcher starts a job.
func (c *Conn) NewFetcher() *Fetcher { return &Fetcher{conn: c} }

// Close lets another job fetch something large.
func (f *Fetcher) Close() {
	if f.holdsLarge {
		<-f.conn.large
	}
}

// reserve bounds the memory that all jobs take together.
func (f *Fetcher) reserve(size int64) {
	if f.holdsLarge || size <= SliceBytes {
		return
	}
	select {
	case f.conn.large <- struct{}{}:
		f.holdsLarge = true
	case <-f.conn.ctx.Done():
	}
}

// Fetched is a source as the sender has it now.
type Fetched struct {
	File    store.File
	Content *io.SectionReader
	// Grown says that the content starts with the stored one, and More that it stops short of the end of a log.
	Grown, More bool
}

// Transcript fetches what stored lacks of a file that was offered. Unless whole is set, a log comes a slice at a time.
func (f *Fetcher) Transcript(file store.File, stored *archive.Content, whole bool) (Fetched, error) {
	request := Request{Kind: ReadTranscript, Path: f.conn.Machine.There(file.Path), Spans: stored.Spans(file.Size)}
	if whole {
		return f.fetchWhole(request, stored, file.Size)
	}
	return f.fetch(request, stored)
}

// Side fetches a file beside a transcript.
func (f *Fetcher) Side(folder, name string, stored *archive.Content) (Fetched, error) {
	return f.fetch(Request{Kind: ReadSide, Path: f.conn.Machine.There(folder), Name: name, Spans: stored.Spans(0)}, stored)
}

func (f *Fetcher) fetch(request Request, stored *archive.Content) (Fetched, error) {
	request.Have, request.Limit = stored.Size, SliceBytes
	reply, payload, err := f.conn.ask(request, nil)
	switch {
	case err != nil:
		return Fetched{File: reply.File}, err
	case reply.HasParts:
		return Fetched{File: reply.File}, ErrHasParts
	case reply.Needs > 0:
		return f.fetchWhole(request, stored, reply.Needs)
	}
	return f.join(reply, stored, payload)
}

func (f *Fetcher) fetchWhole(request Request, stored *archive.Content, size int64) (Fetched, error) {
	largest := int64(MaxWhole)
	if request.Kind == ReadSide {
		largest = disk.MaxSideFile
	}
	if size > largest {
		return Fetched{}, fmt.Errorf("it is larger than the %d MB that a feed takes in one piece", largest>>20)
	}
	// It may grow meanwhile.
	request.Have, request.Whole, request.Limit = stored.Size, true, min(max(size, 0)+max(size/8, SliceBytes/4), largest)
	f.reserve(max(request.Limit, stored.Size))
	old, err := io.ReadAll(io.LimitReader(stored.From(f.conn.ctx, 0), largest))
	if errors.Is(err, db.ErrDamaged) {
		request.Have, request.Spans = 0, nil
	} else if err != nil {
		return Fetched{}, err
	}
	reply, payload, err := f.conn.ask(request, Signature(old))
	switch {
	case err != nil:
		return Fetched{File: reply.File}, err
	case reply.Needs > 0 || reply.HasParts || reply.More:
		return Fetched{}, disk.ErrBusy
	case reply.Delta:
		var fits bool
		if payload, fits = applyDifference(old, payload, request.Limit); !fits {
			return Fetched{}, f.conn.fail("a difference that does not fit")
		}
	}
	return f.join(reply, stored, payload)
}

func (f *Fetcher) join(reply Reply, stored *archive.Content, payload []byte) (Fetched, error) {
	if reply.More && len(payload) == 0 {
		return Fetched{}, f.conn.fail("an empty slice")
	}
	content := io.NewSectionReader(bytes.NewReader(payload), 0, int64(len(payload)))
	grown := reply.Grown && stored.ID != 0
	if grown {
		content = stored.With(f.conn.ctx, payload)
	}
	if content.Size() > MaxLog {
		return Fetched{}, fmt.Errorf("it is larger than the %d GB that a feed takes of one file", MaxLog>>30)
	}
	return Fetched{File: reply.File, Content: content, Grown: grown, More: reply.More}, nil
}
