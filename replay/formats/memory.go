package formats

import (
	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// SideFiles lends a reader the files beside a transcript. Nil has none.
type SideFiles func(owner replay.Head, folder, name string) ([]byte, bool)

// SideFile implements reader.Sink.
func (lend SideFiles) SideFile(owner replay.Head, folder, name string) ([]byte, bool) {
	if lend == nil {
		return nil, false
	}
	return lend(owner, folder, name)
}

// Memory is a Sink that keeps whole sessions, across any number of reads.
type Memory struct {
	SideFiles
	Transcripts []*replay.Transcript
	// Divert, if set, takes the events, which Transcripts then lack.
	Divert func(*replay.Transcript, *replay.Event)
	byID   map[string]*replay.Transcript
}

// Find returns the session with this Head.ID, or nil.
func (m *Memory) Find(id string) *replay.Transcript { return m.byID[id] }

// Open implements reader.Sink.
func (m *Memory) Open(head replay.Head) (reader.Log, error) {
	transcript := m.Find(head.ID)
	if transcript == nil {
		if m.byID == nil {
			m.byID = map[string]*replay.Transcript{}
		}
		transcript = &replay.Transcript{Head: head}
		m.Transcripts, m.byID[head.ID] = append(m.Transcripts, transcript), transcript
	}
	return memoryLog{transcript, m}, nil
}

// Title implements reader.Sink. A title for another file has no use here.
func (m *Memory) Title(_, _ string) error { return nil }

type memoryLog struct {
	*replay.Transcript
	in *Memory
}

func (l memoryLog) Add(event *replay.Event) error {
	if l.in.Divert != nil {
		l.in.Divert(l.Transcript, event)
	} else {
		l.Events = append(l.Events, *event)
	}
	return nil
}

func (l memoryLog) Close(head replay.Head) error {
	l.Head = head
	return nil
}
