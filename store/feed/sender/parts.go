package sender

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"strconv"

	"github.com/zeebo/xxh3"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
	"turnfold/store/feed"
)

var errPageFull = errors.New("the page is full")

// page gathers changed chats in memory, so that the agent's database is never held open while the network is waited for.
type page struct {
	reply *feed.Reply
	limit int64
	// unseen are the receiver's parts that have not turned up yet.
	unseen map[string]feed.Part
	// payload has the new parts, and held those that are better sent as a difference.
	payload []byte
	held    map[string][]byte
	size    int64
}

func (s *Sender) listParts(ctx context.Context, path string, request feed.Request, reply *feed.Reply) ([]byte, error) {
	if !s.offers(path) {
		return nil, fs.ErrNotExist
	}
	p := &page{reply: reply, limit: request.Limit, unseen: map[string]feed.Part{}, held: map[string][]byte{}}
	stamps := map[string]string{}
	for _, part := range request.Parts {
		p.unseen[part.Name], stamps[part.Name] = part, part.Stamp
	}
	err := split(ctx, path, stamps, p.add)
	s.mutex.Lock()
	s.held[path] = p.held
	s.mutex.Unlock()
	if reply.More = errors.Is(err, errPageFull); reply.More {
		return p.payload, nil
	}
	for name := range p.unseen {
		reply.Names = append(reply.Names, name)
	}
	return p.payload, err
}

// split gives an export's chats stamps too, so that the unchanged ones are not sent again.
func split(ctx context.Context, path string, stamps map[string]string, visit func(formats.Part) error) error {
	file, info, err := disk.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	source, err := formats.Open(formats.File{Path: path, Content: file})
	if err == nil {
		source.Close()
	} else if errors.Is(err, formats.ErrDatabase) {
		return disk.SplitDatabase(ctx, path, stamps, visit)
	}
	return formats.Split(ctx, io.NewSectionReader(file, 0, info.Size()), func(part formats.Part) error {
		if part.Stamp = strconv.FormatUint(xxh3.Hash(part.Content), 36); part.Stamp == stamps[part.Name] {
			part.Content = nil
		}
		return visit(part)
	})
}

func (p *page) add(part formats.Part) error {
	if part.Empty {
		return nil
	}
	theirs, known := p.unseen[part.Name]
	delete(p.unseen, part.Name)
	if part.Content == nil || theirs.Sent {
		return nil
	}
	size := int64(len(part.Content))
	if p.size += size; len(p.reply.Parts) == feed.PageItems || len(p.reply.Parts) > 0 && p.size > p.limit {
		return errPageFull
	}
	listed := feed.Part{Name: part.Name, Stamp: part.Stamp, Format: part.Format, IsRows: part.IsRows, Size: size, After: part.After}
	switch listed.Sent = p.size <= p.limit && (!known || size < worthADifference || part.After > 0); {
	case listed.Sent:
		p.payload = append(p.payload, part.Content...)
	case part.After > 0:
		return reader.ErrRewritten
	default:
		p.held[part.Name] = bytes.Clone(part.Content)
	}
	p.reply.Parts = append(p.reply.Parts, listed)
	return nil
}

func (s *Sender) readPart(path string, request feed.Request, signature []byte, reply *feed.Reply) ([]byte, error) {
	s.mutex.Lock()
	content, held := s.held[path][request.Name]
	delete(s.held[path], request.Name)
	s.mutex.Unlock()
	if !held {
		return nil, disk.ErrBusy
	}
	return lacking(sectionOf(content), false, request, signature, reply)
}
