// Package share makes, follows, publishes and revokes snapshots of sessions.
package share

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/replay/redact"
	"turnfold/store"
)

// Service works on the links of one data folder.
type Service struct {
	Sessions, Shares *store.Store
	Now              func() time.Time
	// Home is the user's home folder, which snapshots show as ~.
	Home string
	// Encode writes a snapshot as turnfold/1, for a team server.
	Encode func(io.Writer, *replay.Transcript) error

	// updating keeps a slow refresh from undoing a newer update.
	updating sync.Mutex
	views    viewCounts
}

// Request is what the owner chose to share.
type Request struct {
	excerpt.Selection
	// Hide lists more words to redact.
	Hide   []string
	Follow bool
	// Lifetime is 0 for a link that never expires.
	Lifetime time.Duration
	// Server is a team server's URL, or "" for this machine.
	Server string
}

// Draft is a redacted snapshot that has not been shared yet.
type Draft struct {
	Request
	SessionID string
	Snapshot  *replay.Transcript
	Played    *replay.Played
	Findings  []redact.Finding

	revision int64
	origin   uint64
	wasLive  bool
}

// Prepare makes the snapshot that sharing the session would serve.
func (s *Service) Prepare(ctx context.Context, sessionID string, request Request) (*Draft, error) {
	draft, now := &Draft{Request: request, SessionID: sessionID}, s.Now()
	transcript, err := store.Get(ctx, s.Sessions, func(v *store.View) (*replay.Transcript, error) {
		session, err := v.Session(sessionID)
		if err != nil {
			return nil, err
		}
		draft.revision, draft.origin, draft.wasLive = session.Revision, session.Origin, session.Live(now) && session.FrozenAt == 0
		return v.Transcript(session)
	})
	if err != nil {
		return nil, err
	}
	parent, err := s.Parent(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	transcript.Freeze(now)
	draft.Snapshot, draft.Findings, err = redact.Snapshot(ctx, transcript, request.Selection, redact.Options{Hide: request.Hide, Home: s.Home, Parent: parent})
	if err != nil {
		return nil, refusal("nothing was shared: %v", err)
	}
	draft.Played = draft.Snapshot.Play()
	return draft, nil
}

// Create shares a draft under a new link.
func (s *Service) Create(ctx context.Context, draft *Draft) (store.Link, error) {
	if _, err := s.session(ctx, draft.SessionID); errors.Is(err, store.ErrNotFound) {
		return store.Link{}, refusal("nothing was shared: the session was forgotten after the preview was made")
	}
	now := s.Now()
	link := store.Link{Token: rand.Text(), SessionID: draft.SessionID, Server: draft.Server, Created: now.UnixMilli(), Expires: Expiry(now, draft.Lifetime)}
	draft.describe(&link, now)
	if link.Server != "" {
		if err := s.upload(ctx, &link, draft.Snapshot); err != nil {
			return link, err
		}
	}
	err := s.save(ctx, &link, draft)
	if err != nil && link.Server != "" {
		// A link that is not on record here could never be revoked.
		err = errors.Join(err, s.withdraw(context.WithoutCancel(ctx), link))
	}
	return link, err
}

// Update makes an existing link serve the draft, and keeps its expiry.
func (s *Service) Update(ctx context.Context, token string, draft *Draft) (store.Link, error) {
	s.updating.Lock()
	defer s.updating.Unlock()
	return s.update(ctx, token, draft)
}

func (s *Service) update(ctx context.Context, token string, draft *Draft) (store.Link, error) {
	link, err := s.Link(ctx, token)
	if err != nil {
		return link, err
	}
	if link.SessionID != draft.SessionID {
		return link, refusal("that link was made from another session")
	}
	draft.describe(&link, s.Now())
	if link.Server != "" {
		if err := s.upload(ctx, &link, draft.Snapshot); err != nil {
			return link, err
		}
	}
	return link, s.save(ctx, &link, draft)
}

func (d *Draft) describe(link *store.Link, now time.Time) {
	link.Title, link.Content, link.Turns, link.Follow = d.Played.Title, string(d.Content), d.Turns.String(), d.Follow
	link.Updated, link.Revision, link.WasLive = now.UnixMilli(), d.revision, d.wasLive
}

func (s *Service) save(ctx context.Context, link *store.Link, draft *Draft) error {
	if err := s.saveSecrets(ctx, link.Token, secrets{draft.Hide, draft.origin}); err != nil {
		return err
	}
	return s.put(ctx, link, draft.Snapshot)
}

func (s *Service) put(ctx context.Context, link *store.Link, snapshot *replay.Transcript) error {
	replaces := link.ID != 0
	err := s.Shares.Write(ctx, func(b *store.Batch) error {
		if replaces {
			// The link may have been extended since it was read.
			current, err := b.Link(link.Token)
			if err != nil {
				return err
			}
			link.Expires = current.Expires
		}
		if err := b.SaveLink(link); err != nil || link.Server != "" {
			return err
		}
		return b.SaveSnapshot(link, snapshot)
	})
	if err != nil || !replaces {
		return err
	}
	return s.Shares.Scrub(ctx)
}

func (s *Service) setting(ctx context.Context, name string) (string, error) {
	return store.Get(ctx, s.Sessions, func(v *store.View) (string, error) { return v.Setting(name) })
}

func (s *Service) session(ctx context.Context, id string) (*store.Session, error) {
	return store.Get(ctx, s.Sessions, func(v *store.View) (*store.Session, error) { return v.Session(id) })
}

func refusal(format string, values ...any) error {
	return &store.Refusal{Reason: fmt.Sprintf(format, values...)}
}

// RequestOf returns what a link was made with.
func (s *Service) RequestOf(ctx context.Context, link store.Link) (Request, error) {
	kept, err := s.secrets(ctx, link.Token)
	request := Request{Hide: kept.Hide, Follow: link.Follow, Server: link.Server}
	var turnsErr, contentErr error
	request.Turns, turnsErr = excerpt.ParseRange(link.Turns)
	request.Content, contentErr = excerpt.ParseContent(link.Content)
	return request, cmp.Or(err, turnsErr, contentErr)
}

// Link returns the link that a token or a whole URL names.
func (s *Service) Link(ctx context.Context, tokenOrURL string) (store.Link, error) {
	link, err := store.Get(ctx, s.Shares, func(v *store.View) (store.Link, error) { return v.Link(tokenOf(tokenOrURL)) })
	if errors.Is(err, store.ErrNotFound) {
		return link, fmt.Errorf("link %w; it may have been revoked", store.ErrNotFound)
	}
	return link, err
}
