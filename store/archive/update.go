package archive

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"turnfold/store/db"
)

// mode is what an Update does to its source.
type mode int

const (
	newVersion mode = iota
	extended
	replaced
)

// Update is a change to a source. Its bytes are written to it outside any transaction, and Tx.Save then stores it.
type Update struct {
	// Version is what will be stored. Its ID, Size and Digest are filled in on the way.
	Version
	base *Content
	mode mode
	// pieces lists all of the version's. The first kept are the base's own.
	pieces []*piece
	kept   int
	// held says which hashes the base or the new bytes have, and so need no compressing.
	held map[Hash]bool
	// own says which of them are in the version.
	own     map[Hash]bool
	patches []patch

	pending     *[]byte
	compressing sync.WaitGroup
}

// patch replaces a piece that only earlier versions need.
type patch struct {
	hash, base Hash
	data       []byte
}

// bufferSize holds a piece, what it takes to find its end, and one more read. With one size for all, none has to grow.
const bufferSize = pieceSize + 2*minRun + 256<<10

var (
	buffers = sync.Pool{New: func() any { return new(make([]byte, 0, bufferSize)) }}
	// spareCores lets a lone huge file be compressed beside its reader.
	spareCores = make(chan struct{}, max(runtime.GOMAXPROCS(0)-1, 1))
)

func (c *Content) update(mode mode) *Update {
	u := &Update{Version: c.Version, base: c, mode: mode, held: map[Hash]bool{}, own: map[Hash]bool{}}
	u.Size = 0
	// An earlier version's pieces may be patches, which a replacement must not lean on.
	for _, p := range c.pieces {
		u.held[p.hash] = mode != replaced
	}
	return u
}

// Next starts the version that follows this one.
func (c *Content) Next() *Update {
	u := c.update(newVersion)
	u.Latest, u.Converted = true, false
	return u
}

// Replace starts other bytes for this version. With none, the version is deleted.
func (c *Content) Replace() *Update { return c.update(replaced) }

// Keep starts an Update that leaves the bytes as they are.
func (c *Content) Keep() *Update { return c.keep(len(c.pieces)) }

func (c *Content) keep(pieces int) *Update {
	u := c.update(extended)
	for _, p := range c.pieces[:pieces] {
		u.pieces, u.own[p.hash], u.Size = append(u.pieces, &p), true, p.offset+p.size
	}
	u.kept = pieces
	return u
}

// Extend starts an append. It takes a short last piece back, so that a live session does not end up in crumbs.
func (c *Content) Extend(ctx context.Context) (*Update, error) {
	last := len(c.pieces) - 1
	if c.pieces[last].size >= pieceSize {
		return c.Keep(), nil
	}
	raw, err := c.load(ctx, c.pieces[last])
	if err != nil {
		return nil, err
	}
	u := c.keep(last)
	_, err = u.Write(raw)
	return u, err
}

// Holds says whether the version has a piece with this hash so far.
func (u *Update) Holds(hash Hash) bool { return u.own[hash] }

// Write adds bytes to the version.
func (u *Update) Write(p []byte) (int, error) {
	if u.pending == nil {
		u.pending = buffers.Get().(*[]byte)
	}
	*u.pending = append(*u.pending, p...)
	u.cut(false)
	return len(p), nil
}

func (u *Update) cut(atEnd bool) {
	rest := *u.pending
	for size := nextPiece(rest, atEnd); size > 0; size = nextPiece(rest, atEnd) {
		raw := rest[:size]
		rest = rest[size:]
		p := &piece{offset: u.Size, size: int64(size), hash: HashOf(raw)}
		u.pieces, u.Size, u.own[p.hash] = append(u.pieces, p), u.Size+p.size, true
		if !u.held[p.hash] {
			u.held[p.hash] = true
			u.compress(p, raw, atEnd)
		}
	}
	if len(rest) < len(*u.pending) {
		*u.pending = append((*u.pending)[:0], rest...)
	}
}

func (u *Update) compress(p *piece, raw []byte, now bool) {
	if !now {
		select {
		case spareCores <- struct{}{}:
			copied := buffers.Get().(*[]byte)
			*copied = append(*copied, raw...)
			u.compressing.Go(func() {
				u.compress(p, *copied, true)
				recycle(copied)
				<-spareCores
			})
			return
		default:
		}
	}
	scratch := buffers.Get().(*[]byte)
	p.data = bytes.Clone(db.Compress(raw, *scratch))
	recycle(scratch)
}

func recycle(buffer *[]byte) {
	if *buffer = (*buffer)[:0]; cap(*buffer) == bufferSize {
		buffers.Put(buffer)
	}
}

// Finish ends the bytes. After a rewrite, it shrinks what the earlier version alone holds to its difference from them.
func (u *Update) Finish(ctx context.Context) error {
	if u.pending != nil {
		u.cut(true)
		recycle(u.pending)
		u.pending = nil
	}
	u.compressing.Wait()
	u.Digest = digest(u.pieces)
	if u.mode != newVersion {
		return nil
	}
	for _, old := range u.base.pieces {
		at := slices.IndexFunc(u.pieces, func(p *piece) bool { return p.offset+p.size > old.offset+old.size/2 })
		if at < 0 {
			at = len(u.pieces) - 1
		}
		if u.own[old.hash] || at < 0 || u.pieces[at].data == nil || max(old.size, u.pieces[at].size) > pieceSize {
			continue
		}
		if err := u.addPatch(ctx, old, u.pieces[at]); err != nil {
			return err
		}
	}
	return nil
}

func (u *Update) addPatch(ctx context.Context, old piece, similar *piece) error {
	raw, err := u.base.load(ctx, old)
	if err != nil {
		// A damaged earlier version is no reason to refuse the new one.
		return ctx.Err()
	}
	base, err := db.Decompress(similar.data, nil)
	if err != nil {
		return err
	}
	data, err := makePatch(raw, base)
	u.patches = append(u.patches, patch{old.hash, similar.hash, data})
	return err
}

// Bytes is how much memory the update holds.
func (u *Update) Bytes() (size int) {
	for _, p := range u.pieces {
		size += len(p.data)
	}
	return size
}

// Existed says whether the version was in the archive before the update.
func (u *Update) Existed() bool { return u.mode != newVersion }

// Unchanged says whether the update leaves the version's bytes as they were.
func (u *Update) Unchanged() bool { return u.Existed() && u.Digest == u.base.Digest }

// IsRemainder says that the update adds bytes which the file had already when its start was stored, as a large one's later slices do.
func (u *Update) IsRemainder() bool {
	return u.mode == extended && u.Size > u.base.Size && u.Modified == u.base.Modified
}
