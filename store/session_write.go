package store

import (
	"cmp"
	"encoding/binary"
	"errors"

	"turnfold/replay"
)

// turnsInHand bounds the memory that one session takes while it is written.
const turnsInHand = 64

// SessionWriter takes one session's events.
type SessionWriter struct {
	file    *FileWriter
	key     int64
	id      string
	head    replay.Head
	builder *replay.Builder
	// stored says that the session has a row already. A nil builder says that it is forgotten.
	stored bool

	// pending holds the encoded events from firstSeq on.
	pending, encoded []byte
	firstSeq         int
	// flushed reports on the chunk that is being stored, if one is.
	flushed chan error
	// tail is the stored chunk that new events will join, if it is small.
	tail int64
}

// shelfError carries a failed read out of the builder, which cannot return one.
type shelfError struct{ error }

func (w *SessionWriter) resume() error {
	b := w.file.batch
	var ledgerData, progressData []byte
	var ledger replay.Ledger
	var progress replay.Progress
	if err := b.get(`SELECT data, progress FROM builders JOIN ledgers ON id = session << 32 WHERE session = ?`, args(w.key), &ledgerData, &progressData); err != nil {
		return err
	}
	if err := errors.Join(unpack(ledgerData, &ledger), unpack(progressData, &progress)); err != nil {
		return err
	}
	w.builder, w.stored, w.firstSeq = replay.ResumeBuilder(progress, ledger, w.shelf), true, progress.Summary.Events
	var size int
	err := b.get(`SELECT id, size FROM chunks WHERE session = ? ORDER BY first_seq DESC LIMIT 1`, args(w.key), &w.tail, &size)
	if size >= chunkSize || errors.Is(err, ErrNotFound) {
		w.tail, err = 0, nil
	}
	return err
}

func (w *SessionWriter) shelf(n int) *replay.Turn {
	b := w.file.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	turns, err := b.turns(w.key, n, n+1)
	if err != nil || len(turns) == 0 {
		panic(shelfError{cmp.Or(err, ErrNotFound)})
	}
	return turns[0]
}

func catchShelf(err *error) {
	switch cause := recover().(type) {
	case nil:
	case shelfError:
		*err = cause.error
	default:
		panic(cause)
	}
}

// Add appends an event to the session.
func (w *SessionWriter) Add(event *replay.Event) error {
	if w.builder == nil {
		return nil
	}
	if err := w.reopenTail(); err != nil {
		return err
	}
	w.encoded, _ = event.MarshalMsg(w.encoded[:0])
	limit := chunkSize
	if event.Join == replay.Append {
		// Search finds a word that was streamed in pieces only within one chunk.
		limit *= 8
	}
	// A large event thus gets a chunk to itself, and reading its neighbours stays cheap.
	if len(w.pending)+binary.MaxVarintLen32+len(w.encoded) > limit {
		if err := w.flush(); err != nil {
			return err
		}
	}
	w.pending = append(binary.AppendUvarint(w.pending, uint64(len(w.encoded))), w.encoded...)
	return w.build(event)
}

// reopenTail takes the last chunk back, so that a live session does not end up in crumbs.
func (w *SessionWriter) reopenTail() error {
	if w.tail == 0 {
		return nil
	}
	b := w.file.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	c, err := b.chunkAt(w.key, w.firstSeq)
	if err != nil {
		return err
	}
	if w.pending, err = decompress(c.data, w.pending); err != nil {
		return err
	}
	w.firstSeq, w.tail = c.firstSeq, 0
	return b.deleteChunk(c.id)
}

func (w *SessionWriter) build(event *replay.Event) (err error) {
	defer catchShelf(&err)
	w.builder.Add(event)
	if part, due := w.builder.Seal(); due {
		if err := w.file.batch.saveLedger(w.key, w.builder.Parts, &part); err != nil {
			return err
		}
	}
	if w.builder.InHand() > turnsInHand {
		return w.saveTurns()
	}
	return nil
}

// flush stores the pending events on another core, which one huge file would leave idle.
func (w *SessionWriter) flush() error {
	if err := w.awaitFlush(); err != nil || len(w.pending) == 0 {
		return err
	}
	b, raw, firstSeq, done := w.file.batch, w.pending, w.firstSeq, make(chan error, 1)
	w.pending, w.firstSeq, w.flushed = borrowBuffer(), w.builder.Summary.Events, done
	b.background.Go(func() {
		done <- b.insertChunk(w.key, firstSeq, raw)
		returnBuffer(raw)
	})
	return nil
}

func (w *SessionWriter) flushLast() error {
	if err := w.awaitFlush(); err != nil || len(w.pending) == 0 {
		return err
	}
	return w.file.batch.insertChunk(w.key, w.firstSeq, w.pending)
}

func (w *SessionWriter) awaitFlush() error {
	done := w.flushed
	if w.flushed = nil; done == nil {
		return nil
	}
	return <-done
}

func (w *SessionWriter) saveTurns() (err error) {
	defer catchShelf(&err)
	for _, turn := range w.builder.Release() {
		if err := w.file.batch.saveTurn(w.key, turn); err != nil {
			return err
		}
	}
	return nil
}

// Close stores what is pending and makes the session visible.
func (w *SessionWriter) Close(head replay.Head) error {
	if w.builder == nil {
		return nil
	}
	w.head = head
	if err := errors.Join(w.flushLast(), w.saveTurns()); err != nil {
		return err
	}
	returnBuffer(w.pending)
	w.pending, w.encoded = nil, nil
	if err := w.saveDerived(); err != nil {
		return err
	}
	b := w.file.batch
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return w.placeAmongVersions()
}
