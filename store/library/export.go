package library

import (
	"context"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store/share"
)

// Export says what a file made from a session should hold.
type Export struct {
	excerpt.Selection
	// Hide lists more words to redact. Raw leaves everything in.
	Hide []string
	Raw  bool
	// At is the clock.
	At time.Time
}

// Export returns what a file made from one of the owner's sessions should hold.
func (l *Library) Export(ctx context.Context, id string, export Export) (*replay.Transcript, error) {
	original, err := l.loadOriginal(ctx, id)
	if err != nil {
		return nil, err
	}
	return export.Of(ctx, original, l.options.Env.Home)
}

// Of returns what a file made from a session in memory should hold. Home is the user's home folder.
func (e Export) Of(ctx context.Context, original share.Original, home string) (part *replay.Transcript, err error) {
	whole := original.Transcript
	whole.Freeze(e.At)
	// A whole export reads back as the same session. Any less leaves out what a link would.
	e.KeepRewound = e.Turns == excerpt.Range{} && e.Content == excerpt.All
	if e.Raw {
		part, err = excerpt.Select(whole, e.Selection)
	} else {
		part, _, err = redact.Snapshot(ctx, whole, e.Selection, redact.Options{Hide: e.Hide, Home: home, Parent: original.Parent})
	}
	if err != nil {
		return nil, err
	}
	// The file says that records were skipped, without their text.
	for _, event := range whole.Events {
		if event.Kind == replay.Damaged || event.Kind == replay.Unknown {
			part.Events = append(part.Events, replay.Event{Kind: event.Kind, Count: event.Count})
		}
	}
	return part, nil
}

func (l *Library) findOriginal(ctx context.Context, id string) (share.Original, error) {
	session, err := l.Find(ctx, id)
	if err != nil {
		return share.Original{}, err
	}
	return share.Original{Session: &session.Session, Revision: session.Revision}, nil
}

func (l *Library) loadOriginal(ctx context.Context, id string) (original share.Original, err error) {
	err = l.Read(ctx, id, func(s *Session) (err error) {
		original = share.Original{Session: &s.Session.Session, Revision: s.Revision}
		if original.Transcript, err = s.transcript(); err != nil {
			return err
		}
		parent, err := s.Parent()
		if parent != nil {
			original.Parent, err = withSubagents(s.tx, parent, nil)
		}
		return err
	})
	return original, err
}
