package store

import (
	"context"
	"errors"

	"github.com/zeebo/xxh3"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// turnsInHand bounds the memory that one session takes while it is read.
const turnsInHand = 64

// ErrCannotContinue says that an append cannot be read by itself. The whole version can.
var ErrCannotContinue = errors.New("the session cannot be continued from the cache")

// Draft takes one session's events as they are read, and lays them out for Batch.Apply. It holds no lock.
type Draft struct {
	archive.Identity

	builder   *replay.Builder
	inArchive func(archive.Hash) bool
	// findRepository asks git's files, on the machine that the session is on.
	findRepository func(dir string) string
	// continues is the session that the events are appended to, if they are.
	continues *continuation
	// remainder says that they are no newer than those before them, and only came in a later slice.
	remainder bool
	// err is the first failure to fetch a turn, which the builder cannot return.
	err error

	chunks  []Chunk
	turns   map[int]turnRow
	ledgers map[int][]byte
	// eventHashes sums up each turn's events.
	eventHashes map[int]uint64
	progress    []byte
	usage       replay.Usages
	latest      replay.Latest
	// repository is what git's files say of the working folder, if they are there.
	repository string
	// newest is the time of the last thing said or done, and weight the bytes of all of it.
	newest, weight int64
	active         stretches

	pending      chunk.Chunk
	pendingMarks []byte
	record       []byte
	// giant is an event that waits for the reader to let go of its line.
	giant *replay.Event
}

type continuation struct {
	key, edition int64
	// tail is the stored chunk that the new events join, if it is small.
	tail      int64
	loadTurn  func(n int) ([]*replay.Turn, error)
	loadChunk func(seq int) (Chunk, error)
}

// NewDraft starts a session. InArchive says which pieces its source has, so that an image need not be stored again.
func NewDraft(identity archive.Identity, inArchive func(archive.Hash) bool, findRepository func(dir string) string) *Draft {
	d := &Draft{
		Identity: identity, inArchive: inArchive, findRepository: findRepository,
		pending: chunk.Chunk{Records: borrowBuffer()}, record: borrowBuffer(),
		turns: map[int]turnRow{}, ledgers: map[int][]byte{}, eventHashes: map[int]uint64{},
	}
	d.builder = replay.NewBuilder(d.loadTurn)
	return d
}

// Continue makes the draft go on from what the cache has of the session in this version, if it has any.
func (d *Draft) Continue(ctx context.Context, c *Cache, version int64) error {
	return c.Read(ctx, func(t *Tx) error {
		stored, shown := &continuation{}, false
		err := t.SQL.Get(`SELECT key, edition, s.version = c.version AND turns > 0, newest, weight, active
			FROM copies c JOIN sessions s ON key = session WHERE c.version = ? AND c.own_id = ?`,
			db.Args(version, d.Head.ID), &stored.key, &stored.edition, &shown, &d.newest, &d.weight, &d.active)
		if err != nil {
			return db.IgnoreNotFound(err)
		}
		if !shown || d.resume(t, stored) != nil {
			return ErrCannotContinue
		}
		stored.loadTurn = func(n int) ([]*replay.Turn, error) {
			return Get(ctx, c, func(t *Tx) ([]*replay.Turn, error) { return t.turns(stored.key, n, n+1) })
		}
		stored.loadChunk = func(seq int) (Chunk, error) {
			return Get(ctx, c, func(t *Tx) (Chunk, error) { return t.chunkAt(stored.key, seq) })
		}
		d.continues, d.Appended = stored, true
		return nil
	})
}

func (d *Draft) resume(t *Tx, stored *continuation) error {
	var ledgerData, progressData []byte
	var ledger replay.Ledger
	var progress replay.Progress
	const query = `SELECT data, progress FROM builders JOIN ledgers ON id = session << 32 WHERE session = ?`
	if err := t.SQL.Get(query, db.Args(stored.key), &ledgerData, &progressData); err != nil {
		return err
	}
	if err := errors.Join(unpack(ledgerData, &ledger), unpack(progressData, &progress)); err != nil {
		return err
	}
	d.builder, d.pending.FirstSeq = replay.ResumeBuilder(progress, ledger, d.loadTurn), progress.Summary.Events
	// The last chunk is taken back, so that a live session does not end up in crumbs.
	tail, err := t.chunkAt(stored.key, progress.Summary.Events)
	if err != nil || tail.size >= chunk.Size {
		return err
	}
	stored.tail, d.pendingMarks = tail.ID, tail.marks
	d.pending, err = tail.open(d.pending.Records)
	return err
}

func (d *Draft) loadTurn(n int) *replay.Turn {
	turn := &replay.Turn{N: n, Previous: -1}
	if row, drafted := d.turns[n]; drafted {
		d.err = errors.Join(d.err, unpack(row.data, turn))
		return turn
	}
	if found, _ := d.continues.loadTurn(n); len(found) == 1 {
		return found[0]
	}
	d.err = ErrCannotContinue
	return turn
}

// Add takes the session's next event.
func (d *Draft) Add(event *replay.Event) error {
	d.addGiant()
	if len(event.Text) < giantSize {
		d.add(event)
		return d.err
	}
	// Adding it now would hold its line, its text and its record at once.
	// Its other strings may be parts of the line, so they are copied.
	rest := *event
	rest.Text, d.giant = "", new(replay.Event)
	d.err = errors.Join(d.err, decode(encode(&rest), d.giant))
	d.giant.Text = event.Text
	return d.err
}

func (d *Draft) addGiant() {
	if event := d.giant; event != nil {
		d.giant = nil
		d.add(event)
	}
}

func (d *Draft) add(event *replay.Event) {
	var imageHashes []byte
	d.record, imageHashes = appendRecord(d.record, event, d.inArchive)
	if !d.pending.Fits(d.record, event.Join) {
		d.sealPending()
	}
	eachContent(event, imageHashes, func(c content) {
		d.pendingMarks = appendMark(d.pendingMarks, c.mark)
		if event.Kind != replay.Spent && event.Kind != replay.About {
			d.newest = max(d.newest, event.At)
		}
		d.weight += int64(len(c.text)) + 1
	})
	if event.Kind == replay.Rewind {
		d.newest = max(d.newest, event.At)
	}
	d.active.add(event.At)
	d.Hear(event)
	n := d.builder.Add(event)
	d.eventHashes[n] = xxh3.HashSeed(d.record, d.eventHashes[n])
	d.record = d.pending.Take(d.record)
	if part, due := d.builder.Seal(); due {
		d.ledgers[d.builder.Parts] = packLedger(part)
	}
	if d.builder.InHand() > turnsInHand {
		d.releaseTurns()
	}
}

// packLedger takes a copy, so that its caller's need not be allocated.
func packLedger(ledger replay.Ledger) []byte { return pack(&ledger) }

func (d *Draft) sealPending() {
	d.chunks = append(d.chunks, sealChunk(d.pending, d.pendingMarks))
	returnBuffer(d.pending.Records)
	d.pending, d.pendingMarks = chunk.Chunk{FirstSeq: d.builder.Summary.Events, Records: borrowBuffer()}, d.pendingMarks[:0]
}

func (d *Draft) releaseTurns() {
	for _, turn := range d.builder.Release() {
		d.turns[turn.N] = newTurnRow(turn)
		d.Timed = d.Timed || turn.N == 0 && turn.At != 0
	}
}

// Close ends the session.
func (d *Draft) Close(head replay.Head) error {
	d.addGiant()
	d.releaseTurns()
	err := d.sumUp()
	if len(d.pending.Records) > 0 {
		d.sealPending()
	}
	returnBuffer(d.pending.Records)
	returnBuffer(d.record)
	d.pending, d.pendingMarks, d.record = chunk.Chunk{}, nil, nil
	d.Head, d.Origin, d.usage = head, d.builder.Summary.Origin, d.builder.Usage()
	d.repository = d.findRepository(d.builder.Summary.Dir)
	d.ledgers[0] = pack(&d.builder.Ledger)
	return errors.Join(d.err, err)
}

// KeepProgress follows Close, and lets a later draft Continue this one.
func (d *Draft) KeepProgress() { d.progress = pack(&d.builder.Progress) }

// Bytes is about how much memory the draft holds.
func (d *Draft) Bytes() int {
	const overhead = 4 << 10
	size := overhead + len(d.progress)
	for _, c := range d.chunks {
		size += len(c.data)
	}
	return size
}
