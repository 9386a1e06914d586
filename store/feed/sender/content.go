package sender

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/archive"
	"turnfold/store/disk"
	"turnfold/store/feed"
	"turnfold/store/ingest"
)

// worthADifference is the size of a copy from which it pays to ask the receiver for its signature.
const worthADifference = 16 << 10

func (s *Sender) offers(path string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, offered := s.offered[path]
	return offered
}

// readTranscript sends no byte of a database, or of a file that no reader claims.
func (s *Sender) readTranscript(path string, request feed.Request, signature []byte, reply *feed.Reply) ([]byte, error) {
	if !s.offers(path) {
		return nil, fs.ErrNotExist
	}
	file, info, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reply.File = store.File{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	source, err := formats.Open(formats.File{Path: path, Content: io.NewSectionReader(file, 0, info.Size())})
	if reply.HasParts = errors.Is(err, formats.ErrExport) || errors.Is(err, formats.ErrDatabase); reply.HasParts {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer source.Close()
	return lacking(io.NewSectionReader(file, 0, info.Size()), source.Appendable(), request, signature, reply)
}

func (s *Sender) readSide(folder string, request feed.Request, signature []byte, reply *feed.Reply) ([]byte, error) {
	name := filepath.FromSlash(request.Name)
	now := ingest.SideFileAt(filepath.Join(folder, name))
	s.mutex.Lock()
	s.sides[now.Path] = now
	s.mutex.Unlock()
	reply.File = store.File{Size: now.Size, Modified: now.Modified}
	content, found := disk.SideFile(folder, name)
	if !found {
		return nil, fs.ErrNotExist
	}
	return lacking(sectionOf(content), false, request, signature, reply)
}

func sectionOf(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

func startsWithCopy(content *io.SectionReader, request feed.Request) bool {
	return request.Have > 0 && content.Size() >= request.Have && archive.Match(content, request.Spans)
}

// lacking returns what the receiver's copy lacks of the content, or says in the reply that it must be asked for whole.
func lacking(content *io.SectionReader, isLog bool, request feed.Request, signature []byte, reply *feed.Reply) ([]byte, error) {
	var from int64
	if reply.Grown = startsWithCopy(content, request); reply.Grown {
		from = request.Have
	}
	rewritten := !reply.Grown && request.Have >= worthADifference && content.Size() <= feed.MaxWhole
	reply.More = content.Size()-from > request.Limit
	if rewritten && !request.Whole || reply.More && (request.Whole || !isLog) {
		reply.Needs = content.Size()
		return nil, nil
	}
	payload := make([]byte, min(content.Size()-from, request.Limit))
	_, err := io.ReadFull(io.NewSectionReader(content, from, int64(len(payload))), payload)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, disk.ErrBusy
	} else if err != nil {
		return nil, err
	}
	if lineEnd := bytes.LastIndexByte(payload, '\n'); reply.More && lineEnd >= 0 {
		return payload[:lineEnd+1], nil
	}
	if reply.Delta = !reply.Grown && len(signature) > 0; reply.Delta {
		return feed.Difference(payload, signature), nil
	}
	return payload, nil
}
