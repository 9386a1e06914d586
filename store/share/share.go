// Package share makes, follows, publishes and revokes snapshots of sessions.
package share

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"turnfold/replay"
	"turnfold/replay/excerpt"
	"turnfold/store/archive"
	"turnfold/store/db"
)

// Service works on the links of one data folder.
type Service struct {
	Store *Store
	// Private keeps what the readers of links must never reach: words to hide and team servers' tokens.
	// Listing and revoking do without it, if it is nil.
	Private *archive.Archive
	// Find looks one of the owner's sessions up, and Read lends all of it.
	Find func(ctx context.Context, sessionID string) (Original, error)
	Read func(ctx context.Context, sessionID string, detail replay.Detail, use func(Original) error) error
	Now  func() time.Time
	// Home is the user's home folder, which snapshots show as ~.
	Home string
	// OwnerName is the name that links bear until the owner gives another.
	OwnerName func(context.Context) string
	// Encode writes a link's snapshot for its destination.
	Encode func(Link, *replay.Played) (Document, error)
	// PublisherToken, if set, is tried before the tokens that are kept.
	PublisherToken string
	// Demo says that the store will be thrown away, and with it the means to revoke a link that is kept elsewhere.
	Demo bool

	updating linkLocks
	views    viewCounts
	// silent holds the destinations that last let a question time out.
	silent sync.Map
}

// Create shares a draft under a new link.
func (s *Service) Create(ctx context.Context, draft *Draft) (Link, error) {
	if _, err := s.Find(ctx, draft.SessionID); errors.Is(err, db.ErrNotFound) {
		return Link{}, db.Refuse("nothing was shared: the session was forgotten after the preview was made")
	}
	now := s.Now()
	link := Link{Token: rand.Text(), SessionID: draft.SessionID, To: draft.To}
	link.Created, link.Expires = now.UnixMilli(), Expiry(now, draft.Lifetime)
	draft.describe(&link, now)
	if err := s.restrict(ctx, &link, draft); err != nil {
		return link, err
	}
	host := s.hostOf(link.To)
	if err := host.put(ctx, &link, draft.Snapshot); err != nil {
		return link, err
	}
	// What has been sent must go on record, or it could never be revoked.
	ctx = context.WithoutCancel(ctx)
	if err := s.save(ctx, &link, draft); err != nil {
		return link, errors.Join(err, host.remove(ctx, link))
	}
	return link, nil
}

// Update makes an existing link serve the draft, and keeps its expiry. A gist may get a new URL.
func (s *Service) Update(ctx context.Context, token string, draft *Draft) (Link, error) {
	defer s.updating.take(token)()
	link, err := s.update(ctx, token, draft)
	if err != nil || !link.Held {
		return link, err
	}
	return link, s.Store.unpause(ctx, link)
}

func (s *Service) update(ctx context.Context, token string, draft *Draft) (Link, error) {
	link, err := s.Link(ctx, token)
	if err != nil {
		return link, err
	}
	if err := link.changeable(); err != nil {
		return link, err
	}
	if link.SessionID != draft.SessionID {
		return link, db.Refuse("that link was made from another session")
	}
	draft.describe(&link, s.Now())
	host, before := s.hostOf(link.To), link.URL
	if err := host.put(ctx, &link, draft.Snapshot); err != nil {
		return link, err
	}
	err = s.save(ctx, &link, draft)
	// No record leads to a new gist, or to a file that was written again just after its link was revoked.
	if err != nil && link.URL != before || errors.Is(err, db.ErrNotFound) && link.To.HoldsFile() {
		err = errors.Join(err, host.remove(context.WithoutCancel(ctx), link))
	}
	return link, err
}

func (s *Service) save(ctx context.Context, link *Link, draft *Draft) error {
	report := draft.Report
	kept := secrets{
		Hide: draft.Hide, Show: draft.Show, KeepDoubtful: draft.KeepDoubtful, Origin: draft.origin,
		Outputs: report.OutputKeys(), From: draft.From, Note: draft.Note, Pin: report.Pin, Title: cmp.Or(draft.Title, link.Title, untitled),
	}
	kept.Password = cmp.Or(link.Password, s.PasswordOf(ctx, *link))
	kept.Created = link.Created
	if err := s.saveSecrets(ctx, link.Token, kept); err != nil {
		return err
	}
	return s.Store.save(ctx, link, draft.Snapshot, Quota{})
}

// RequestOf returns what a link was made with.
func (s *Service) RequestOf(ctx context.Context, link Link) (Request, error) {
	kept, err := s.secrets(ctx, link.Token)
	request := Request{Follow: link.Follow, To: link.To, Updates: true, Public: !link.MembersOnly, WithPassword: link.PasswordHash != ""}
	request.Hide, request.Show, request.KeepDoubtful, request.Pin = kept.Hide, kept.Show, kept.KeepDoubtful, kept.Pin
	request.Outputs, request.From, request.Note = kept.Outputs, kept.From, kept.Note
	var turnsErr, contentErr error
	request.Turns, turnsErr = excerpt.ParseRange(link.Turns)
	request.Content, contentErr = excerpt.ParseContent(link.Content)
	return request, cmp.Or(err, turnsErr, contentErr)
}
