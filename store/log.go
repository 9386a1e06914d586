package store

import (
	"errors"
	"fmt"

	"turnfold/replay"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// Logs reads whole sessions a few chunks at a time, for as long as its transaction lasts.
type Logs struct {
	tx     *Tx
	reader chunk.Reader
}

// Logs starts reading. An image that is kept in the archive has only its Key, which Tx.Image takes.
func (t *Tx) Logs() *Logs { return &Logs{t, chunk.Reader{Decoded: keyImages}} }

// Of returns a session's events, and then its TitleEvents.
func (l *Logs) Of(session *Session) replay.Log {
	title := session.TitleEvents()
	return l.reader.Log(session.Events+len(title), func(seq int, buffer []byte) (chunk.Chunk, error) {
		if seq >= session.Events {
			return chunk.Chunk{FirstSeq: session.Events, Records: chunk.Split(title)[0].Records}, nil
		}
		stored, err := l.tx.chunkAt(session.Key, seq)
		if errors.Is(err, db.ErrNotFound) {
			err = fmt.Errorf("%w: some events are missing", db.ErrDamaged)
		}
		if err != nil {
			return chunk.Chunk{}, err
		}
		return stored.open(buffer)
	})
}

// TitleEvents gives the session its title, if none of its own events has that.
func (s *Session) TitleEvents() []replay.Event {
	if !s.titledElsewhere {
		return nil
	}
	return []replay.Event{{Kind: replay.About, Facts: &replay.Facts{Title: s.Title, TitleRank: replay.TitleChosen}}}
}

// Transcript reads a session into memory, without its subagents.
func (t *Tx) Transcript(session *Session) (*replay.Transcript, error) {
	log, transcript := t.Logs().Of(session), &replay.Transcript{Head: session.Head}
	for _, e := range replay.All(log) {
		if err := t.fetchImages(e); err != nil {
			return nil, err
		}
		transcript.Events = append(transcript.Events, *e)
	}
	return transcript, log.Err()
}
