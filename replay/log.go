package replay

import (
	"iter"
	"slices"
)

// Log is all of a session's events, which need not be in memory.
type Log interface {
	Len() int
	// At returns an event that others may hold too, so it must not be changed. One that cannot be read is empty.
	At(seq int) *Event
	// Err is the first failure. Whatever was made from the log counts only if there is none.
	Err() error
}

// Tape is a Log that is being written.
type Tape interface {
	Log
	Add(*Event)
}

// EventList is a Tape in memory.
type EventList []Event

// Len implements Log.
func (l *EventList) Len() int { return len(*l) }

// At implements Log.
func (l *EventList) At(seq int) *Event { return &(*l)[seq] }

// Err implements Log.
func (l *EventList) Err() error { return nil }

// Add implements Tape.
func (l *EventList) Add(e *Event) { *l = append(*l, *e) }

// All reads a log in order.
func All(log Log) iter.Seq2[int, *Event] {
	return func(yield func(int, *Event) bool) {
		for seq := range log.Len() {
			if !yield(seq, log.At(seq)) {
				return
			}
		}
	}
}

// IndexedLog is a Log that has been read once, and so can pass over events without reading them.
type IndexedLog struct {
	Log
	// Replaces says that some event is joined with Replace.
	Replaces bool
	// kinds holds positions in knownKinds.
	kinds []uint8
}

var knownKinds = [...]Kind{
	"", Spent, Call, Result, Message, Thinking, End, Prompt, Shell, Task, Rejection, Output, Permission, Decision,
	Note, Compaction, Rewind, Commands, About, Unknown, Damaged, Dropped,
}

func (l *IndexedLog) index(e *Event) {
	l.kinds = append(l.kinds, uint8(max(slices.Index(knownKinds[:], e.Kind), 0)))
	l.Replaces = l.Replaces || e.Join == Replace
}

// KindAt is the kind of an event, or "" for one of a later release.
func (l IndexedLog) KindAt(seq int) Kind { return knownKinds[l.kinds[seq]] }

// OfKind reads only the events of some kinds.
func (l IndexedLog) OfKind(kinds ...Kind) iter.Seq2[int, *Event] {
	return func(yield func(int, *Event) bool) {
		for seq := range l.kinds {
			if slices.Contains(kinds, l.KindAt(seq)) && !yield(seq, l.At(seq)) {
				return
			}
		}
	}
}

// Content merges a step's events.
func (l IndexedLog) Content(step *Step) Content { return contentOf(step, l.At) }

// Pick reads the events at the given positions, in the order that is quickest.
func (l IndexedLog) Pick(seqs []int) (Events, error) {
	events := make(Events, len(seqs))
	for _, seq := range slices.Sorted(slices.Values(seqs)) {
		if seq >= 0 && seq < l.Len() {
			events[seq] = l.At(seq)
		}
	}
	return events, l.Err()
}
