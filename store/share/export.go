package share

import (
	"context"
	"errors"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store"
)

// Parent reads the session that started a stored subagent, for redact.Options. It is nil for any other session.
func (s *Service) Parent(ctx context.Context, sessionID string) (*replay.Transcript, error) {
	parent, err := store.Get(ctx, s.Sessions, func(v *store.View) (*replay.Transcript, error) {
		session, err := v.Session(sessionID)
		if err == nil {
			session, err = v.Parent(session)
		}
		if err != nil {
			return nil, err
		}
		return v.Transcript(session)
	})
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return parent, err
}

// ForExport returns what a file made at now should hold. It is redacted unless options is nil.
func ForExport(ctx context.Context, whole *replay.Transcript, selection excerpt.Selection, options *redact.Options, now time.Time) (part *replay.Transcript, err error) {
	whole.Freeze(now)
	// A whole export reads back as the same session. Any less leaves out what a link would.
	selection.KeepRewound = selection.Turns == excerpt.Range{} && selection.Content == excerpt.All
	if options == nil {
		part, err = excerpt.Select(whole, selection)
	} else {
		part, _, err = redact.Snapshot(ctx, whole, selection, *options)
	}
	if err != nil {
		return nil, err
	}
	// The file says that records were skipped, without their text.
	for _, e := range whole.Events {
		if e.Kind == replay.Damaged || e.Kind == replay.Unknown {
			part.Events = append(part.Events, replay.Event{Kind: e.Kind, Count: e.Count})
		}
	}
	return part, nil
}
