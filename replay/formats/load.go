package formats

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// Load reads the file at path into memory, with the subagents that are kept
// beside it, and returns its sessions. Those with no turn are left out.
func Load(ctx context.Context, path string) ([]*replay.Transcript, error) {
	var own, beside Memory
	if err := own.read(ctx, path); err != nil {
		return nil, err
	}
	for _, companion := range Companions(path) {
		// One unreadable subagent is no reason to refuse the session.
		_ = filepath.WalkDir(companion, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && Candidate(file) {
				_ = beside.read(ctx, file)
			}
			return nil
		})
	}
	var sessions []*replay.Transcript
	for i, transcript := range slices.Concat(own.Transcripts, beside.Transcripts) {
		parent := own.find(transcript.Parent)
		if parent != nil && parent != transcript && own.find(parent.Parent) == nil {
			parent.Subagents = append(parent.Subagents, transcript)
		} else if i < len(own.Transcripts) && len(transcript.Play().Turns) > 0 {
			sessions = append(sessions, transcript)
		}
	}
	return sessions, ctx.Err()
}

// Memory is a Sink that keeps whole sessions, across any number of sittings.
type Memory struct {
	Transcripts []*replay.Transcript
	byID        map[string]*replay.Transcript
}

func (m *Memory) read(ctx context.Context, path string) error {
	source, err := Open(path, Position{})
	if err != nil {
		return err
	}
	defer source.Close()
	first := len(m.Transcripts)
	if _, err := source.Read(ctx, m); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	for _, transcript := range m.Transcripts[first:] {
		if transcript.UpdatedAt == 0 {
			transcript.UpdatedAt = info.ModTime().UnixMilli()
		}
	}
	return nil
}

func (m *Memory) find(id string) *replay.Transcript { return m.byID[id] }

// Open implements reader.Sink.
func (m *Memory) Open(head replay.Head) (reader.Log, error) {
	transcript := m.find(head.ID)
	if transcript == nil {
		if m.byID == nil {
			m.byID = map[string]*replay.Transcript{}
		}
		transcript = &replay.Transcript{Head: head}
		m.Transcripts, m.byID[head.ID] = append(m.Transcripts, transcript), transcript
	}
	return memoryLog{transcript}, nil
}

// Title implements reader.Sink. A title for another file has no use here.
func (m *Memory) Title(_, _ string) error { return nil }

type memoryLog struct{ *replay.Transcript }

func (l memoryLog) Add(event *replay.Event) error {
	l.Events = append(l.Events, *event)
	return nil
}

func (l memoryLog) Close(head replay.Head) error {
	l.Head = head
	return nil
}
