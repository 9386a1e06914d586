package reader

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// driverTags wrap what a program that drives agents adds to a prompt, and so turn up in any agent's files.
var driverTags = []string{"kandev-system"}

// Sink takes the sessions that are read from one file, and lends the files beside it.
type Sink interface {
	// Open is called once for each session that a read touches.
	Open(head replay.Head) (Log, error)
	// Title titles the session whose Head.Leaf is leaf, whichever file it is in.
	Title(leaf, title string) error
	// SideFile returns a file that belongs to a session. The name cannot lead out of the folder.
	SideFile(owner replay.Head, folder, name string) ([]byte, bool)
}

// Log takes one session's events. It may keep a copy of each, but not the pointer.
type Log interface {
	Add(event *replay.Event) error
	Close(head replay.Head) error
}

// Out is where a reader sends what it finds. After an error it takes nothing
// more, so readers need not check each call.
type Out struct {
	// Last is the session that was touched last. Skipped records count against it.
	Last *replay.Head
	// Touches counts the events and signs of life so far.
	Touches int
	// Understood says that some event has told what was said or done.
	Understood bool
	// Modified is when the file last changed, in Unix milliseconds.
	Modified int64
	// Fork, if set, is the agent that every session is put down to.
	Fork *Fork

	sink Sink
	open map[string]*openLog
	// held keeps the marks of skipped records until there is a session to put them in.
	held []replay.Event
	// event is the one being emitted, which would otherwise be allocated each time.
	event replay.Event
	err   error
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
func (o *Out) Emit(head *replay.Head, emitted replay.Event) {
	event := &o.event
	*event = emitted
	// JSON can spell a number that it could not be exported with, such as 1e999.
	if !event.Usage.Plausible() {
		event.Usage = nil
	}
	if !event.Bill.Plausible() {
		event.Bill = nil
	}
	if event.Kind == replay.Prompt {
		event.Text = Unwrap(event.Text, driverTags...)
	}
	if o.Fork != nil && o.Fork.Amend != nil {
		o.Fork.Amend(event)
	}
	o.Understood = o.Understood || tells(event)
	if log := o.touch(head, event.At); log != nil {
		o.err = log.Add(event)
	}
}

func tells(event *replay.Event) bool {
	if event.Kind == replay.Unknown || event.Kind == replay.Note {
		return false
	}
	return event.Text != "" || event.Tool != nil || len(event.Images) > 0 || event.Withheld
}

// Touch notes a sign of life that is worth no event.
func (o *Out) Touch(head *replay.Head, at int64) { o.touch(head, at) }

func (o *Out) touch(head *replay.Head, at int64) Log {
	session := o.open[head.ID]
	if session == nil && o.err == nil {
		session = &openLog{}
		o.Fork.rename(head)
		session.log, o.err = o.sink.Open(*head)
		for i := range o.held {
			if o.err != nil {
				break
			}
			o.err = session.log.Add(&o.held[i])
		}
		o.open[head.ID], o.held = session, nil
	}
	if o.err != nil {
		return nil
	}
	head.UpdatedAt = max(head.UpdatedAt, at)
	session.head, o.Last = head, head
	o.Touches++
	return session.log
}

// Unknown counts a record that the reader does not know, by the name of its type.
func (o *Out) Unknown(raw string) {
	o.Unread(First(gjson.Parse(raw), "payload.type", "subtype", "type", "method", "role"))
}

// Unread counts something that the reader does not know, such as a newer version of its format.
func (o *Out) Unread(name string) {
	o.skip(replay.Event{Kind: replay.Unknown, Text: replay.Label(name)})
}

// ExpectVersion counts a version of the format that is newer than the reader knows.
func (o *Out) ExpectVersion(version gjson.Result, newest int64) {
	if version.Int() > newest {
		o.Unread("version " + version.String())
	}
}

// Expect counts a message as not understood unless the field that holds its content was found. An empty one is fine.
func (o *Out) Expect(field string, found bool) {
	if !found {
		o.Unread("message without " + field)
	}
}

// Damaged counts a record that cannot be parsed. The line is 0 if unknown.
func (o *Out) Damaged(line int) { o.skip(replay.Event{Kind: replay.Damaged, Count: line}) }

func (o *Out) skip(event replay.Event) {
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

// SideFile returns the text of a file that the agent keeps beside the session's transcript.
func (o *Out) SideFile(owner *replay.Head, folder, name string) (text string, found bool) {
	o.Fork.rename(owner)
	data, found := o.sink.SideFile(*owner, folder, name)
	return ValidText(data), found
}

// SideJSON is SideFile for a JSON document. One that is missing or half-written has no members.
func (o *Out) SideJSON(owner *replay.Head, folder, name string) gjson.Result {
	text, _ := o.SideFile(owner, folder, name)
	if text = strings.TrimPrefix(text, "\uFEFF"); !gjson.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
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

// CloseAll ends the read.
func (o *Out) CloseAll() error {
	for _, id := range slices.Sorted(maps.Keys(o.open)) {
		if o.err == nil {
			o.Close(o.open[id].head)
		}
	}
	return o.err
}
