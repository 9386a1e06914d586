package formats

import (
	"bytes"
	"context"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats/native"
	"turnfold/replay/formats/reader"
)

// Unwanted names what to leave out of a file: sessions by Head.ID, and titles by their leaf.
type Unwanted struct{ Sessions, Titles []string }

// Without returns the file's content without the records of some sessions. Lines
// stay as they are. A document cannot be cut, so the rest of it becomes turnfold/1.
func (s *Source) Without(ctx context.Context, unwanted Unwanted, sideFile SideFiles) ([]byte, error) {
	if s.shape == asLines {
		return s.linesWithout(ctx, unwanted, sideFile)
	}
	memory := Memory{SideFiles: sideFile}
	if _, err := s.Read(ctx, &memory); err != nil {
		return nil, err
	}
	var rest bytes.Buffer
	for _, transcript := range memory.Transcripts {
		if slices.Contains(unwanted.Sessions, transcript.ID) {
			continue
		}
		if err := native.Write(&rest, transcript); err != nil {
			return nil, err
		}
	}
	return rest.Bytes(), nil
}

func (s *Source) linesWithout(ctx context.Context, unwanted Unwanted, sideFile SideFiles) ([]byte, error) {
	sink := &watch{SideFiles: sideFile}
	out := s.newOut(sink)
	var rest []byte
	_, err := s.readLines(ctx, out, func(line []byte) {
		touched, leaf := out.Touches > 0, sink.leaf
		out.Touches, sink.leaf = 0, ""
		names := func(id string) bool { return bytes.Contains(line, []byte(`"`+id+`"`)) }
		switch {
		case len(line) == 0, slices.Contains(unwanted.Titles, leaf):
		// A line that is about no session belongs to the one before it, unless it names another.
		case out.Last != nil && slices.Contains(unwanted.Sessions, out.Last.ID):
		case !touched && slices.ContainsFunc(unwanted.Sessions, names):
		default:
			rest = append(append(rest, line...), '\n')
		}
	})
	// What is about no session at all is no chat, and may well be the unwanted one's.
	isWanted := func(id string) bool { return !slices.Contains(unwanted.Sessions, id) }
	if len(unwanted.Sessions) > 0 && !slices.ContainsFunc(sink.sessions, isWanted) {
		return nil, err
	}
	return rest, err
}

// watch is a Sink that keeps nothing but the ids of sessions, and the leaf that was titled last.
type watch struct {
	SideFiles
	sessions []string
	leaf     string
}

func (w *watch) Open(head replay.Head) (reader.Log, error) {
	w.sessions = append(w.sessions, head.ID)
	return w, nil
}

func (*watch) Add(*replay.Event) error { return nil }
func (*watch) Close(replay.Head) error { return nil }

func (w *watch) Title(leaf, _ string) error {
	w.leaf = leaf
	return nil
}
