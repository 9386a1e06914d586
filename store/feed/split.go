package feed

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/archive"
)

// Split is disk.SplitDatabase, for a database or an export on the other machine. Stored finds the archive's copy of a part.
func (f *Fetcher) Split(
	path string, stamps map[string]string, stored func(part string) (*archive.Content, error), visit func(formats.Part) error,
) error {
	s := &splitting{Fetcher: f, path: f.conn.Machine.There(path), known: map[string]Part{}, stored: stored, visit: visit}
	for name, stamp := range stamps {
		s.known[name] = Part{Name: name, Stamp: stamp}
	}
	f.reserve(PageBytes)
	for {
		// In the same order each time, the list compresses to nearly nothing.
		have := slices.SortedFunc(maps.Values(s.known), func(a, b Part) int { return strings.Compare(a.Name, b.Name) })
		reply, payload, problem := f.conn.ask(Request{Kind: ListParts, Path: s.path, Parts: have, Limit: PageBytes}, nil)
		if err := s.visitPage(reply, payload); err != nil {
			return err
		}
		switch {
		case problem != nil && !errors.Is(problem, formats.ErrNewTables):
			return problem
		case s.again:
			s.again = false
		case !reply.More || len(reply.Parts) == 0:
			if err := s.visitUnchanged(reply.Names); err != nil {
				return err
			}
			return problem
		}
	}
}

type splitting struct {
	*Fetcher
	path   string
	known  map[string]Part
	stored func(part string) (*archive.Content, error)
	visit  func(formats.Part) error
	// again says that a chat which came in part is wanted whole.
	again bool
}

func (s *splitting) visitPage(reply Reply, payload []byte) (err error) {
	for _, part := range reply.Parts {
		fits := part.Size > 0 && (!part.Sent || part.Size <= int64(len(payload)))
		// Only a chat that was asked for with its stamp may come in part, so that asking again comes to an end.
		fits = fits && (part.After == 0 || part.After > 0 && part.After < MaxLog && s.known[part.Name].Stamp != "")
		if !fits || !isName(part.Name) || len(part.Stamp) > maxStamp || s.known[part.Name].Sent || len(s.known) > MaxParts {
			return s.conn.fail("the chat %q", plain(part.Name))
		}
		var content []byte
		if part.Sent {
			content, payload = payload[:part.Size], payload[part.Size:]
		} else if content, err = s.fetchPart(part); err != nil {
			return err
		}
		s.known[part.Name] = Part{Name: part.Name, Stamp: part.Stamp, Sent: true}
		err := s.visit(formats.Part{
			Name: part.Name, Format: part.Format, Stamp: part.Stamp, IsRows: part.IsRows, Content: content, After: part.After,
		})
		if errors.Is(err, reader.ErrRewritten) {
			s.known[part.Name], s.again = Part{Name: part.Name}, true
		} else if err != nil {
			return err
		}
	}
	return nil
}

const maxStamp = 4 << 10

func (s *splitting) fetchPart(part Part) ([]byte, error) {
	stored, err := s.stored(part.Name)
	if err != nil {
		return nil, err
	}
	fetched, err := s.fetchWhole(Request{Kind: ReadPart, Path: s.path, Name: part.Name, Spans: stored.Spans(0)}, stored, part.Size)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(fetched.Content)
}

func (s *splitting) visitUnchanged(gone []string) error {
	for _, name := range gone {
		delete(s.known, name)
	}
	for _, part := range s.known {
		if part.Sent {
			continue
		}
		if err := s.visit(formats.Part{Name: part.Name, Stamp: part.Stamp}); err != nil {
			return err
		}
	}
	return nil
}
