package archive

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"turnfold/store/db"
)

// Hash names a piece by its bytes.
type Hash [16]byte

// HashOf hashes a piece's bytes.
func HashOf(raw []byte) Hash { return xxh3.Hash128(raw).Bytes() }

// piece is a run of a version's bytes.
type piece struct {
	offset, size int64
	hash         Hash
	// data is nil once the piece is stored.
	data []byte
}

// Piece returns the bytes with this hash.
func (a *Archive) Piece(ctx context.Context, hash Hash) ([]byte, error) {
	raw, err := Get(ctx, a, func(t Tx) ([]byte, error) { return t.piece(hash) })
	if db.IsCorrupt(err) {
		// One bad page costs its own session, and must not stop the others.
		err = fmt.Errorf("%w: %s", db.ErrDamaged, errors.Unwrap(err).Error())
	}
	return raw, err
}

func (t Tx) piece(hash Hash) ([]byte, error) {
	var base sql.NullInt64
	var data []byte
	var patches [][]byte
	if err := t.sql.Get(`SELECT base, data FROM pieces WHERE hash = ?`, db.Args(hash[:]), &base, &data); err != nil {
		return nil, err
	}
	for seen := map[int64]bool{}; base.Valid; {
		if seen[base.Int64] {
			return nil, fmt.Errorf("%w: a piece is its own base", db.ErrDamaged)
		}
		seen[base.Int64], patches = true, append(patches, data)
		if err := t.sql.Get(`SELECT base, data FROM pieces WHERE id = ?`, db.Args(base.Int64), &base, &data); err != nil {
			return nil, err
		}
	}
	raw, err := db.Decompress(data, nil)
	if err != nil {
		return nil, err
	}
	for _, patch := range slices.Backward(patches) {
		if raw, err = applyPatch(patch, raw); err != nil {
			return nil, fmt.Errorf("%w: %w", db.ErrDamaged, err)
		}
	}
	if HashOf(raw) != hash {
		return nil, fmt.Errorf("%w: a piece is not what was stored", db.ErrDamaged)
	}
	return raw, nil
}

// makePatch compresses raw with the help of similar bytes.
func makePatch(raw, base []byte) ([]byte, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderDictRaw(1, base), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(4*pieceSize),
		zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithSingleSegment(false))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(raw, nil), nil
}

func applyPatch(patch, base []byte) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderDictRaw(1, base), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(patch, nil)
}

// savePiece stores a piece unless it is there. A newest version must be quick to read, so a patch becomes whole again.
// With overwrite, so does a piece that is damaged.
func (t Tx) savePiece(p piece, overwrite bool) (id int64, err error) {
	var base sql.NullInt64
	err = t.sql.Get(`SELECT id, base FROM pieces WHERE hash = ?`, db.Args(p.hash[:]), &id, &base)
	switch {
	case errors.Is(err, db.ErrNotFound):
		return t.sql.Insert(`INSERT INTO pieces (hash, data) VALUES (?, ?)`, p.hash[:], p.data)
	case err != nil || !base.Valid && !overwrite || p.data == nil:
		return id, err
	}
	err = t.sql.Exec(`UPDATE pieces SET base = NULL, data = ? WHERE id = ?`, p.data, id)
	return id, cmp.Or(err, t.release(base.Int64))
}

// release deletes those of the pieces that nothing needs any more.
func (t Tx) release(pieces ...int64) error {
	for ; len(pieces) > 0; pieces = pieces[1:] {
		var base sql.NullInt64
		err := t.sql.Get(`DELETE FROM pieces WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM version_pieces WHERE piece = ?1)
			AND NOT EXISTS (SELECT 1 FROM pieces WHERE base = ?1) RETURNING base`, db.Args(pieces[0]), &base)
		if db.IgnoreNotFound(err) != nil {
			return err
		}
		if base.Valid {
			pieces = append(pieces, base.Int64)
		}
	}
	return nil
}
