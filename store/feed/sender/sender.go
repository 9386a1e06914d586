// Package sender is `turnfold feed`: it tells another machine what has changed here, and answers its requests. It stores nothing.
package sender

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"turnfold/replay/formats/reader"
	"turnfold/store"
	"turnfold/store/disk"
	"turnfold/store/feed"
	"turnfold/store/ingest"
)

// maxRequestHeader has room for every chat of the largest database.
const maxRequestHeader = 256 << 20

// Sender serves one connection.
type Sender struct {
	// Roots is asked now and then for the folders and files to offer. Skip is a folder that is never read.
	Roots   func() []string
	Skip    string
	Env     reader.Env
	Version string
	// WriteNew makes a file, and never in place of another.
	WriteNew func(path string, content io.Reader) error

	replies *feed.Writer
	end     context.CancelCauseFunc

	mutex sync.Mutex
	// offered and sides are the transcripts and the files beside them, as the receiver last heard of them.
	offered, sides map[string]store.File
	// projects are those that the receiver knows of.
	projects []string
	// held has the parts that were listed and are yet to be read, by the path of their file.
	held map[string]map[string][]byte
}

// Serve talks to a receiver until ctx or its input ends.
func (s *Sender) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	if _, err := fmt.Fprintf(out, "%s%d %s\n", feed.Greeting, feed.Protocol, s.Version); err != nil {
		return err
	}
	ctx, s.end = context.WithCancelCause(ctx)
	s.replies = feed.NewWriter(out)
	s.offered, s.sides, s.held = map[string]store.File{}, map[string]store.File{}, map[string]map[string][]byte{}
	// The statuses come first, so that a receiver which leaves after the first scan has them.
	statuses := s.tellStatuses(nil)
	go s.followStatuses(ctx, statuses)
	go s.followFiles(ctx)
	go func() { s.end(s.listen(ctx, in)) }()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return nil
}

func (s *Sender) listen(ctx context.Context, in io.Reader) error {
	requests := feed.NewReader(in, maxRequestHeader)
	for {
		var request feed.Request
		payload, err := requests.Read(&request, func() int64 { return feed.MaxRestore })
		if err != nil {
			return err
		}
		go func() {
			reply := feed.Reply{ID: request.ID}
			content, err := s.answer(ctx, request, payload, &reply)
			reply.Problem = feed.ProblemOf(err)
			s.send(reply, content)
		}()
	}
}

func (s *Sender) send(reply feed.Reply, payload []byte) {
	if err := s.replies.Write(reply, payload); err != nil {
		s.end(err)
	}
}

// answer fills in the reply, and returns its payload.
func (s *Sender) answer(ctx context.Context, request feed.Request, payload []byte, reply *feed.Reply) ([]byte, error) {
	path := feed.OwnPath(request.Path)
	switch request.Kind {
	case feed.ReadTranscript:
		return s.readTranscript(path, request, payload, reply)
	case feed.ReadSide:
		return s.readSide(path, request, payload, reply)
	case feed.ReadPart:
		return s.readPart(path, request, payload, reply)
	case feed.ListParts:
		return s.listParts(ctx, path, request, reply)
	case feed.ListAttachments:
		reply.Files = asSent(ingest.Attachments(path))
	case feed.FindRepository:
		reply.Names = []string{disk.Repository(request.Name)}
	case feed.FindAbsent:
		for _, f := range request.Files {
			if ingest.Gone(feed.OwnPath(f.Path)) {
				reply.Names = append(reply.Names, f.Path)
			}
		}
	case feed.LookIn:
		s.lookIn(request.Projects)
	case feed.WatchSides:
		s.watchSides(request.Files)
	case feed.Compare:
		return nil, s.compare(path, request, reply)
	case feed.Restore:
		return nil, s.restore(path, payload)
	default:
		return nil, errors.New("turnfold there is too old for this")
	}
	return nil, nil
}

// asSent leaves out the files whose names no message can hold.
func asSent(files []store.File) (sent []store.File) {
	for _, f := range files {
		if f.Path = feed.SentPath(f.Path); feed.Sendable(f.Path) {
			sent = append(sent, f)
		}
	}
	return sent
}
