package formattest

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/replay/formats/reader"
	"turnfold/store/disk"
)

// Speed measures how fast a file is parsed. For a database, that is the rows of its chats, once they have been copied.
func Speed(b *testing.B, path string) {
	b.Helper()
	parts := partsOf(b, path)
	sink := &tally{SideFiles: disk.NewMemory().SideFiles}
	for b.Loop() {
		sink.bytes = 0
		for _, part := range parts {
			source, err := formats.OpenPart(formats.File{Path: path, Content: bytes.NewReader(part)}, "")
			check(b, err)
			_, err = source.Read(b.Context(), sink)
			check(b, err)
			source.Close()
			sink.bytes += len(part)
		}
	}
	if b.SetBytes(int64(sink.bytes)); sink.events == 0 {
		b.Fatalf("%s gave no event", path)
	}
}

func partsOf(b *testing.B, path string) (parts [][]byte) {
	b.Helper()
	content, err := os.ReadFile(path)
	check(b, err)
	if _, err := formats.Open(formats.File{Path: path, Content: bytes.NewReader(content)}); !errors.Is(err, formats.ErrDatabase) {
		return [][]byte{content}
	}
	check(b, disk.SplitDatabase(b.Context(), path, nil, func(part formats.Part) error {
		if !part.Empty {
			parts = append(parts, bytes.Clone(part.Content))
		}
		return nil
	}))
	return parts
}

// tally is a Sink that only counts: events, and the bytes that they came from.
type tally struct {
	formats.SideFiles
	events, bytes int
}

func (t *tally) Open(replay.Head) (reader.Log, error) { return t, nil }
func (*tally) Title(_, _ string) error                { return nil }
func (*tally) Close(replay.Head) error                { return nil }

func (t *tally) Add(*replay.Event) error {
	t.events++
	return nil
}

func (t *tally) SideFile(owner replay.Head, folder, name string) ([]byte, bool) {
	content, found := t.SideFiles.SideFile(owner, folder, name)
	t.bytes += len(content)
	return content, found
}
