package archive

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"

	"turnfold/store/db"
)

// Content is a version's bytes. It holds no transaction, so reading fails with ErrChanged if they are replaced meanwhile.
type Content struct {
	Version
	archive *Archive
	pieces  []piece
}

// Content looks a version up and lists its pieces. If there is none, the content is empty and its ID is 0.
func (a *Archive) Content(ctx context.Context, find func(Tx) (Version, error)) (*Content, error) {
	c := &Content{archive: a}
	err := a.Read(ctx, func(t Tx) (err error) {
		if c.Version, err = find(t); err != nil || c.ID == 0 {
			return err
		}
		const query = `SELECT offset, hash FROM version_pieces JOIN pieces ON id = piece WHERE version = ? ORDER BY offset`
		c.pieces, err = db.Collect(t.sql, query, db.Args(c.ID), func(rows *sql.Rows, p *piece) error {
			var hash sql.RawBytes
			err := rows.Scan(&p.offset, &hash)
			copy(p.hash[:], hash)
			return err
		})
		return err
	})
	end := c.Size
	for i := range slices.Backward(c.pieces) {
		c.pieces[i].size, end = end-c.pieces[i].offset, c.pieces[i].offset
	}
	return c, err
}

// NoContent is the Content of a source that has no version.
func (a *Archive) NoContent() *Content { return &Content{archive: a} }

// ByID finds the Content of one version.
func ByID(id int64) func(Tx) (Version, error) {
	return func(t Tx) (Version, error) { return t.Version(id) }
}

func (c *Content) load(ctx context.Context, p piece) ([]byte, error) {
	raw, err := c.archive.Piece(ctx, p.hash)
	if errors.Is(err, db.ErrNotFound) {
		err = ErrChanged
	}
	return raw, err
}

// From reads the bytes from an offset on.
func (c *Content) From(ctx context.Context, offset int64) io.Reader {
	first := slices.IndexFunc(c.pieces, func(p piece) bool { return p.offset+p.size > offset })
	if first < 0 {
		first = len(c.pieces)
	}
	return &contentReader{ctx: ctx, content: c, left: c.pieces[first:], offset: offset}
}

// With is the bytes, and then some more.
func (c *Content) With(ctx context.Context, added []byte) *io.SectionReader {
	return io.NewSectionReader(joined{ctx, c, added}, 0, c.Size+int64(len(added)))
}

type joined struct {
	ctx    context.Context
	stored *Content
	added  []byte
}

// ReadAt is only called within the size, which the section reader sees to.
func (j joined) ReadAt(p []byte, offset int64) (n int, err error) {
	if left := j.stored.Size - offset; left > 0 {
		if n, err = io.ReadFull(j.stored.From(j.ctx, offset), p[:min(int64(len(p)), left)]); err != nil {
			return n, err
		}
	}
	return n + copy(p[n:], j.added[max(offset-j.stored.Size, 0):]), nil
}

type contentReader struct {
	ctx     context.Context
	content *Content
	left    []piece
	offset  int64
	raw     []byte
}

func (r *contentReader) Read(p []byte) (int, error) {
	if len(r.raw) == 0 {
		if len(r.left) == 0 {
			return 0, io.EOF
		}
		raw, err := r.content.load(r.ctx, r.left[0])
		if err != nil {
			return 0, err
		}
		r.raw, r.left = raw[min(max(r.offset-r.left[0].offset, 0), int64(len(raw))):], r.left[1:]
	}
	n := copy(p, r.raw)
	r.raw = r.raw[n:]
	return n, nil
}
