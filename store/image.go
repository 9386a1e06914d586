package store

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"

	"turnfold/replay"
	"turnfold/store/archive"
	"turnfold/store/chunk"
	"turnfold/store/db"
)

// An image is stored once, as a piece of its source. An event's record ends with the
// hash of each image's base64, and leaves out the data of those that are pieces.

// appendRecord encodes an event. InArchive says which pieces its source has.
func appendRecord(record []byte, event *replay.Event, inArchive func(archive.Hash) bool) (_, imageHashes []byte) {
	if len(event.Images) > 0 {
		lean := *event
		lean.Images, event = slices.Clone(event.Images), &lean
		for i, image := range lean.Images {
			text := base64.StdEncoding.AppendEncode(borrowBuffer(), image.Data)
			hash := archive.HashOf(text)
			returnBuffer(text)
			if imageHashes = append(imageHashes, hash[:]...); inArchive(hash) {
				lean.Images[i].Data = nil
			}
		}
	}
	makeRoom(len(event.Text))
	record, _ = event.MarshalMsg(record) // generated marshalers only append
	return append(record, imageHashes...), imageHashes
}

var noImage = archive.HashOf(nil)

// keyImages gives a Key to each image whose data is in the archive.
func keyImages(record chunk.Record) {
	for i := range record.Event.Images {
		image, hash := &record.Event.Images[i], archive.Hash(record.Extra[i*hashSize:])
		if len(image.Data) == 0 && hash != noImage {
			image.Key = hash[:]
		}
	}
}

func (t *Tx) fetchImages(event *replay.Event) error {
	for i, image := range event.Images {
		if image.Key == nil {
			continue
		}
		data, err := t.Image(image.Key)
		if err != nil {
			return err
		}
		event.Images[i] = replay.Image{Data: data}
	}
	return nil
}

// Image reads an image from the archive. Any goroutine may call it.
func (t *Tx) Image(key []byte) (data []byte, err error) {
	text, err := t.cache.Archive.Piece(t.ctx, archive.Hash(key))
	if err == nil {
		data, err = base64.StdEncoding.AppendDecode(nil, text)
	}
	if err != nil {
		//nolint:errorlint // a missing image is no missing session
		return nil, cmp.Or(t.ctx.Err(), fmt.Errorf("%w: an image: %v", db.ErrDamaged, err))
	}
	return data, nil
}
