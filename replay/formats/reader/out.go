package reader

import (
	"maps"
	"slices"

	"turnfold/replay"
)

// Sink takes the sessions that are read from one file.
type Sink interface {
	// Open is called once for each session that a sitting touches.
	Open(head replay.Head) (Log, error)
	// Title titles the session whose Head.Leaf is leaf, whichever file it is in.
	Title(leaf, title string) error
}

// Keeper is a Sink that holds sessions from an earlier read of the file.
type Keeper interface {
	// Stamps gives the Head.UpdatedAt of each, by Head.ID.
	Stamps() (map[string]int64, error)
	// Keep says that the file still holds the session, unchanged.
	Keep(id string)
}

// Log takes one session's events. It may keep them.
type Log interface {
	Add(event *replay.Event) error
	Close(head replay.Head) error
}

// Out is where a reader sends what it finds. After an error it takes nothing
// more, so readers need not check each call.
type Out struct {
	// Last is the session that was touched last. Raw records go to it.
	Last *replay.Head

	sink Sink
	open map[string]*openLog
	// held keeps raw records until there is a session to put them in.
	held []replay.Event
	err  error
}

type openLog struct {
	head *replay.Head
	log  Log
}

// NewOut returns an Out that feeds sink.
func NewOut(sink Sink) *Out { return &Out{sink: sink, open: map[string]*openLog{}} }

// Err is the sink's first error.
func (o *Out) Err() error { return o.err }

// Emit adds an event to the session. The reader may change head, except its ID
// and Agent, until the session is closed.
func (o *Out) Emit(head *replay.Head, event replay.Event) {
	// JSON can spell a number that it could not be exported with, such as 1e999.
	if !event.Usage.Plausible() {
		event.Usage = nil
	}
	if !event.Bill.Plausible() {
		event.Bill = nil
	}
	if log := o.touch(head, event.At); log != nil {
		o.err = log.Add(&event)
	}
}

// Touch notes a sign of life that is worth no event.
func (o *Out) Touch(head *replay.Head, at int64) { o.touch(head, at) }

func (o *Out) touch(head *replay.Head, at int64) Log {
	session := o.open[head.ID]
	if session == nil && o.err == nil {
		session = &openLog{}
		session.log, o.err = o.sink.Open(*head)
		for i := 0; i < len(o.held) && o.err == nil; i++ {
			o.err = session.log.Add(&o.held[i])
		}
		o.open[head.ID], o.held = session, nil
	}
	if o.err != nil {
		return nil
	}
	head.UpdatedAt = max(head.UpdatedAt, at)
	session.head, o.Last = head, head
	return session.log
}

// Drop keeps a record that the reader knows and does not show.
func (o *Out) Drop(raw string) { o.keep(replay.Event{Kind: replay.Dropped, Text: raw}) }

// Unknown counts and keeps a record that the reader does not know.
func (o *Out) Unknown(raw string) { o.keep(replay.Event{Kind: replay.Unknown, Text: raw}) }

// Damaged reports and keeps text that cannot be parsed. The line is 0 if unknown.
func (o *Out) Damaged(line int, raw string) {
	o.keep(replay.Event{Kind: replay.Damaged, Text: raw, Count: line})
}

func (o *Out) keep(event replay.Event) {
	if o.Last == nil {
		o.held = append(o.held, event)
		return
	}
	o.Emit(o.Last, event)
}

// Title titles the session, in any file, whose Head.Leaf is leaf.
func (o *Out) Title(leaf, title string) {
	if o.err == nil {
		o.err = o.sink.Title(leaf, title)
	}
}

// Stamps gives the Head.UpdatedAt of the sessions that the sink has already.
func (o *Out) Stamps() (stamps map[string]int64) {
	if keeper, keeps := o.sink.(Keeper); keeps && o.err == nil {
		stamps, o.err = keeper.Stamps()
	}
	return stamps
}

// Keep stands for reading a session that has not changed since its stamp.
func (o *Out) Keep(id string) {
	if keeper, keeps := o.sink.(Keeper); keeps {
		keeper.Keep(id)
	}
}

// Close ends a session early, so that a file of many need not hold them all.
// Nothing more may be emitted to it.
func (o *Out) Close(head *replay.Head) {
	session := o.open[head.ID]
	if session == nil || o.err != nil {
		return
	}
	delete(o.open, head.ID)
	if o.Last != nil && o.Last.ID == head.ID {
		o.Last = nil
	}
	o.err = session.log.Close(*session.head)
}

// CloseAll ends the sitting.
func (o *Out) CloseAll() error {
	for _, id := range slices.Sorted(maps.Keys(o.open)) {
		if o.err == nil {
			o.Close(o.open[id].head)
		}
	}
	return o.err
}
