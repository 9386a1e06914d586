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
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Service works on the links of one data folder.
type Service struct {
	Store *Store
	// Private keeps what the readers of links must never reach: words to hide and team servers' tokens.
	Private *archive.Archive
	// Find looks one of the owner's sessions up, and Load reads all of it.
	Find func(ctx context.Context, sessionID string) (Original, error)
	Load func(ctx context.Context, sessionID string) (Original, error)
	Now  func() time.Time
	// Home is the user's home folder, which snapshots show as ~.
	Home string
	// Encode writes a snapshot as turnfold/1, for a team server.
	Encode func(io.Writer, *replay.Transcript) error

	// updating keeps a slow refresh from undoing a newer update.
	updating sync.Mutex
	views    viewCounts
}

// Original is one of the owner's sessions, unredacted.
type Original struct {
	*replay.Session
	Revision int64
	// Transcript is set by Load, and so is Parent if it is a subagent's.
	Transcript, Parent *replay.Transcript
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
	original, err := s.Load(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	now := s.Now()
	draft := &Draft{Request: request, SessionID: sessionID, revision: original.Revision, origin: original.Origin}
	draft.wasLive = original.Live(now) && original.FrozenAt == 0
	original.Transcript.Freeze(now)
	options := redact.Options{Hide: request.Hide, Home: s.Home, Parent: original.Parent}
	draft.Snapshot, draft.Findings, err = redact.Snapshot(ctx, original.Transcript, request.Selection, options)
	if err != nil {
		return nil, db.Refuse("nothing was shared: %v", err)
	}
	draft.Played = draft.Snapshot.Play()
	return draft, nil
}

// Create shares a draft under a new link.
func (s *Service) Create(ctx context.Context, draft *Draft) (Link, error) {
	if _, err := s.Find(ctx, draft.SessionID); errors.Is(err, db.ErrNotFound) {
		return Link{}, db.Refuse("nothing was shared: the session was forgotten after the preview was made")
	}
	now := s.Now()
	link := Link{Token: rand.Text(), SessionID: draft.SessionID, Server: draft.Server, Created: now.UnixMilli(), Expires: Expiry(now, draft.Lifetime)}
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
func (s *Service) Update(ctx context.Context, token string, draft *Draft) (Link, error) {
	s.updating.Lock()
	defer s.updating.Unlock()
	return s.update(ctx, token, draft)
}

func (s *Service) update(ctx context.Context, token string, draft *Draft) (Link, error) {
	link, err := s.Link(ctx, token)
	if err != nil {
		return link, err
	}
	if link.SessionID != draft.SessionID {
		return link, db.Refuse("that link was made from another session")
	}
	draft.describe(&link, s.Now())
	if link.Server != "" {
		if err := s.upload(ctx, &link, draft.Snapshot); err != nil {
			return link, err
		}
	}
	return link, s.save(ctx, &link, draft)
}

func (d *Draft) describe(link *Link, now time.Time) {
	link.Title, link.Content, link.Turns, link.Follow = d.Played.Title, string(d.Content), d.Turns.String(), d.Follow
	link.Updated, link.Revision, link.WasLive = now.UnixMilli(), d.revision, d.wasLive
}

func (s *Service) save(ctx context.Context, link *Link, draft *Draft) error {
	if err := s.saveSecrets(ctx, link.Token, secrets{draft.Hide, draft.origin}); err != nil {
		return err
	}
	return s.Store.save(ctx, link, draft.Snapshot)
}

// RequestOf returns what a link was made with.
func (s *Service) RequestOf(ctx context.Context, link Link) (Request, error) {
	kept, err := s.secrets(ctx, link.Token)
	request := Request{Hide: kept.Hide, Follow: link.Follow, Server: link.Server}
	var turnsErr, contentErr error
	request.Turns, turnsErr = excerpt.ParseRange(link.Turns)
	request.Content, contentErr = excerpt.ParseContent(link.Content)
	return request, cmp.Or(err, turnsErr, contentErr)
}

// Link returns the link that a token or a whole URL names.
func (s *Service) Link(ctx context.Context, tokenOrURL string) (Link, error) {
	link, err := db.Get(ctx, s.Store.db, func(tx *db.Tx) (Link, error) { return linkWith(tx, tokenOf(tokenOrURL)) })
	if errors.Is(err, db.ErrNotFound) {
		return link, fmt.Errorf("link %w; it may have been revoked", db.ErrNotFound)
	}
	return link, err
}
