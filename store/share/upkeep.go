package share

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"turnfold/store/db"
)

const (
	upkeepEvery = time.Second
	tidyEvery   = time.Hour
	retryAfter  = 30 * time.Second
	// An expired link can be extended for this long, and is then deleted.
	keepExpired = 30 * 24 * time.Hour
)

// Run keeps following links up to date, saves views and deletes long-expired links, until ctx ends.
func (s *Service) Run(ctx context.Context, log *slog.Logger) {
	defer func() { _ = s.SaveViews(context.WithoutCancel(ctx)) }()
	ticks := time.NewTicker(upkeepEvery)
	defer ticks.Stop()
	notBefore := map[int64]time.Time{}
	var tidied time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		err := errors.Join(s.SaveViews(ctx), s.follow(ctx, notBefore))
		if s.Now().Sub(tidied) > tidyEvery {
			tidied, err = s.Now(), errors.Join(err, s.tidy(ctx))
		}
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot keep links up to date", "cause", err)
		}
	}
}

func (s *Service) follow(ctx context.Context, notBefore map[int64]time.Time) error {
	links, err := s.Store.links(ctx, `WHERE follow AND session_id > ''`)
	for _, link := range links {
		start := time.Now()
		if link.Expired(s.Now()) || start.Before(notBefore[link.ID]) {
			continue
		}
		failure := s.refresh(ctx, link.Token)
		// Redacting a huge session takes a while, and must not take all the time.
		notBefore[link.ID] = time.Now().Add(4 * time.Since(start))
		if failure != nil {
			notBefore[link.ID] = time.Now().Add(retryAfter)
		}
		if !errors.Is(failure, db.ErrNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// refresh updates a link if its session has changed, or has gone quiet.
func (s *Service) refresh(ctx context.Context, token string) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	link, err := s.Link(ctx, token)
	if err != nil {
		return err
	}
	session, err := s.Find(ctx, link.SessionID)
	if err != nil || !link.Follow || session.Revision == link.Revision && (!link.WasLive || session.Live(s.Now())) {
		return err
	}
	request, err := s.RequestOf(ctx, link)
	if err != nil {
		return err
	}
	draft, err := s.Prepare(ctx, link.SessionID, request)
	if err != nil {
		return err
	}
	kept, err := s.secrets(ctx, token)
	if err != nil {
		return err
	}
	if kept.Origin != 0 && kept.Origin != draft.origin {
		// The file was overwritten by a chat that the owner never chose to share.
		return s.Store.change(ctx, token, `follow = 0, updated = ?`, s.Now().UnixMilli())
	}
	// Another process may have narrowed the link while this snapshot was being made.
	if now, err := s.Link(ctx, token); err != nil || now.Updated != link.Updated {
		return err
	}
	_, err = s.update(ctx, token, draft)
	return err
}

func (s *Service) tidy(ctx context.Context) error {
	// Listed first, since a new link's words are saved just before the link is.
	tokens, err := s.Private.SettingNames(ctx, secretsPrefix)
	if err != nil {
		return err
	}
	links, err := s.Store.Links(ctx)
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Expired(s.Now().Add(-keepExpired)) {
			err = errors.Join(err, s.Store.delete(ctx, link))
		}
	}
	for _, token := range tokens {
		if _, missing := s.Link(ctx, token); errors.Is(missing, db.ErrNotFound) {
			err = errors.Join(err, s.dropSecrets(ctx, token))
		}
	}
	return err
}
