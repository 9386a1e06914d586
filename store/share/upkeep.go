package share

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"turnfold/store/db"
)

const (
	upkeepEvery         = time.Second
	tidyEvery           = time.Hour
	finishRevokingEvery = 10 * time.Second
	// An expired link can be extended for this long, and is then deleted.
	keepExpired = 30 * 24 * time.Hour
)

// Run keeps following links up to date, saves views and deletes long-expired links, until ctx ends.
func (s *Service) Run(ctx context.Context, log *slog.Logger) {
	defer func() { _ = s.SaveViews(context.WithoutCancel(ctx)) }()
	ticks := time.NewTicker(upkeepEvery)
	defer ticks.Stop()
	following := &follower{Service: s, log: log}
	defer following.running.Wait()
	var tidied, finished time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		err := errors.Join(s.SaveViews(ctx), following.start(ctx))
		if time.Since(finished) > finishRevokingEvery {
			finished, err = time.Now(), errors.Join(err, s.Store.deleteMarked(ctx))
		}
		if s.Now().Sub(tidied) > tidyEvery {
			tidied, err = s.Now(), errors.Join(err, s.tidy(ctx))
		}
		if err != nil && ctx.Err() == nil {
			log.Warn("cannot keep links up to date", "cause", err)
		}
	}
}

func (s *Service) tidy(ctx context.Context) error {
	tokens, err := s.Private.SettingNames(ctx, secretsPrefix)
	if err != nil {
		return err
	}
	links, err := s.Store.Links(ctx)
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Expired(s.Now().Add(-keepExpired)) && !link.dueForDeleting(s.Now()) {
			err = errors.Join(err, s.Store.delete(ctx, link))
		}
	}
	for _, token := range tokens {
		// A new link's secrets are saved before the link is, and maybe by another process.
		if kept, _ := s.secrets(ctx, token); s.Now().Sub(time.UnixMilli(kept.Created)) < tidyEvery {
			continue
		}
		if _, missing := s.Link(ctx, token); errors.Is(missing, db.ErrNotFound) {
			err = errors.Join(err, s.dropSecrets(ctx, token))
		}
	}
	return err
}
