package share

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"turnfold/replay"
	"turnfold/replay/formats/native"
	"turnfold/replay/formats/reader"
	"turnfold/store/db"
)

// MaxUpload is the size of the largest snapshot that a team server takes, in bytes.
const MaxUpload = 64 << 20

// An event takes far more memory than the "{}" that stands for it.
const (
	maxUploadItems     = 1_000_000
	maxUploadSubagents = 2_000
	maxUploadRewinds   = 200
)

// AddPublisher returns a new publisher's token, which is shown only this once.
func (s *Service) AddPublisher(ctx context.Context, name string) (string, error) {
	if name = replay.Label(name); name == "" {
		return "", db.Refuse("a publisher needs a name")
	}
	token := newToken()
	return token, s.Store.addPublisher(ctx, name, token, s.Now().UnixMilli())
}

// Receive stores an uploaded snapshot under link, which is new if its ID is 0.
func (s *Service) Receive(ctx context.Context, link *Link, body io.Reader, quota Quota) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	snapshot, err := decodeUpload(data)
	if err != nil {
		return db.Refuse("cannot read the snapshot: %v", err)
	}
	now := s.Now()
	for _, transcript := range append(snapshot.Subagents, snapshot) {
		transcript.Events = slices.DeleteFunc(transcript.Events, func(e replay.Event) bool { return e.Raw() })
		const slack = len("[REDACTED]")
		if err := cmp.Or(checkEvents(transcript.Events), checkSharing(*cmp.Or(transcript.Sharing, &replay.Sharing{}), slack)); err != nil {
			return db.Refuse("cannot read the snapshot: %v", err)
		}
	}
	played := snapshot.Play()
	played.Freeze(now)
	link.Title, link.Updated = played.Title, now.UnixMilli()
	if link.ID == 0 {
		link.Token, link.Created = rand.Text(), link.Updated
	}
	return s.Store.save(ctx, link, played, quota)
}

func checkEvents(events []replay.Event) error {
	rewinds := 0
	for i := range events {
		if e := &events[i]; e.Usage != nil && !e.Usage.Plausible() || e.Bill != nil && !e.Bill.Plausible() {
			return errors.New("a cost is out of range")
		}
		// Each rewind may walk every turn.
		if events[i].Kind == replay.Rewind {
			rewinds++
		}
	}
	if rewinds > maxUploadRewinds {
		return fmt.Errorf("it has more than %d rewinds", maxUploadRewinds)
	}
	return nil
}

func decodeUpload(data []byte) (*replay.Transcript, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), reader.Lenient...)
	for items := 0; items <= maxUploadItems; {
		if within, _ := decoder.StackIndex(decoder.StackDepth()); within == '[' {
			items++
		}
		if _, err := decoder.ReadToken(); err != nil {
			snapshot, err := native.Decode(bytes.NewBuffer(data))
			if err == nil && len(snapshot.Subagents) > maxUploadSubagents {
				err = fmt.Errorf("it has more than %d subagents", maxUploadSubagents)
			}
			return snapshot, err
		}
	}
	return nil, fmt.Errorf("its lists hold more than %d items", maxUploadItems)
}
