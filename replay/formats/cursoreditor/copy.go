package cursoreditor

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

// newest is how many of a chat's last messages are read again after a change. Those before them
// are taken to be unchanged while their rows have the same places and lengths.
const newest = 16

// mark is how far a chat's log goes. Its fields are exported for encoding/binary.
type mark struct {
	Messages uint32
	// Earlier sums up the opening and the messages before the newest, and Status is the hash of the last status.
	Earlier, Status uint64
	// Ending is the hash of the ending that this status gave, or 0.
	Ending uint64
	// Hashes has those of the newest messages, and Open the parts of each that may yet grow, or 0. Both go by position modulo newest.
	Hashes [newest]uint32
	Open   [newest]parts
}

func parseMark(text string) (m mark, err error) {
	if text == "" {
		return m, nil
	}
	data, _ := base64.RawStdEncoding.DecodeString(text) // what does not decode is too short
	if _, err := binary.Decode(data, binary.LittleEndian, &m); err != nil {
		return m, reader.ErrRewritten
	}
	return m, nil
}

func (m *mark) String() string {
	data, _ := binary.Append(nil, binary.LittleEndian, m) // every field has a fixed size
	return base64.RawStdEncoding.EncodeToString(data)
}

func mix(a, b uint64) uint64 {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], b)
	return xxh3.HashSeed(bytes[:], a)
}

// copier copies one chat.
type copier struct {
	query reader.Query
	id    string
	// places has a hash of each message's row number and length, by the hash of its id.
	places map[uint64]uint64
}

// listed is one of a chat's messages: the id of its row or, in older chats, the message itself.
type listed struct {
	id, inline string
	place      uint64
}

// list gives the order, and leaves out the messages that were taken back.
func (c copier) list(composer reader.Object) (messages []listed) {
	for _, bubble := range append(composer.Raw("conversation").Items(), composer.Raw("bubbles").Items()...) {
		messages = append(messages, listed{inline: string(bubble), place: replay.KeyOf(string(bubble))})
	}
	for _, header := range composer.Raw("fullConversationHeadersOnly").Items() {
		id := header.Fields().Text("bubbleId")
		if place, hasRow := c.places[replay.KeyOf(id)]; hasRow {
			messages = append(messages, listed{id: id, place: mix(place, replay.KeyOf(id))})
		}
	}
	return messages
}

// sumUp is mark.Earlier.
func sumUp(opening string, messages []listed) uint64 {
	sum := replay.KeyOf(opening)
	for _, message := range messages[:max(len(messages)-newest, 0)] {
		sum = mix(sum, message.place)
	}
	return sum
}

// copyFrom is a reader.StampedChat's Log. It adds to a log only what reads the same as a fresh one would:
// more of a message that was under way, new messages and the status. Once a turn has ended, a prompt must come next.
func (c copier) copyFrom(marked string, composer reader.Object, keep reader.Keep) (string, error) {
	last, err := parseMark(marked)
	if err != nil {
		return "", err
	}
	opening, status, messages := composer.Only(openingFields...), composer.Only(statusFields...), c.list(composer)
	copied := int(last.Messages)
	if marked == "" {
		keep(openingRow, reader.Row{Columns: []string{"id", "value"}, Values: []any{c.id, opening}})
	} else if copied > len(messages) || last.Earlier != sumUp(opening, messages[:copied]) {
		return "", reader.ErrRewritten
	}
	next := mark{
		Messages: uint32(len(messages)), Earlier: sumUp(opening, messages),
		Status: replay.KeyOf(status), Ending: replay.KeyOf(string(endingOf(composer))),
	}
	if last.Ending != 0 && len(messages) == copied && next.Ending != last.Ending {
		return "", reader.ErrRewritten
	}
	for i := max(copied-newest, 0); i < len(messages); i++ {
		if err := c.copyMessage(messages[i], i, &last, &next, keep); err != nil {
			return "", err
		}
	}
	if marked == "" || len(messages) > copied || next.Status != last.Status {
		keep.Value(statusRow, status)
	}
	return next.String(), nil
}

func (c copier) copyMessage(message listed, position int, last, next *mark, keep reader.Keep) (err error) {
	value := message.inline
	if value == "" {
		if value, err = valueOf(c.query, chatTable, bubbleKey+c.id+":"+message.id); err != nil {
			return err
		}
	}
	bubble, err := keepOf(c.query, value)
	if err != nil {
		return err
	}
	slot, copied := position%newest, position < int(last.Messages)
	wasOpen := copied && last.Open[slot] != 0
	isOpen := next.Ending == 0 && (wasOpen || !copied) && bubble.mayGrow(position+1 == int(next.Messages))
	next.Hashes[slot], next.Open[slot] = uint32(bubble.hash), 0
	if isOpen {
		next.Open[slot] = bubble.parts()
	} else if isPrompt(bubble.fields) {
		clear(next.Open[:])
	}
	switch {
	case copied && next.Hashes[slot] == last.Hashes[slot]:
		return nil
	case copied && (!wasOpen || !bubble.parts().follow(last.Open[slot], position+1 == int(last.Messages))):
		return reader.ErrRewritten
	case position == int(last.Messages) && last.Ending != 0 && !isPrompt(bubble.fields):
		return reader.ErrRewritten
	case wasOpen || isOpen:
		bubble.Columns, bubble.Values = append(bubble.Columns, "live"), append(bubble.Values, int64(1))
	}
	if len(bubble.Columns) > 0 {
		keep(bubbleRow, bubble.Row)
	}
	return nil
}
