package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"turnfold/store/db"
)

const statusTimeout = 2 * time.Second

// Link returns the link that a token or a whole URL names.
func (s *Service) Link(ctx context.Context, tokenOrURL string) (Link, error) {
	link, err := db.Get(ctx, s.Store.db, func(tx *db.Tx) (Link, error) { return s.Store.linkWith(tx, tokenOf(tokenOrURL)) })
	if errors.Is(err, db.ErrNotFound) {
		return link, fmt.Errorf("link %w; it may have been revoked", db.ErrNotFound)
	}
	return link, err
}

// List returns every link, newest first. Those on team servers are as their servers describe them.
func (s *Service) List(ctx context.Context) ([]Link, error) {
	// Listing must work on a full disk too.
	_ = errors.Join(s.SaveViews(ctx), s.Store.deleteMarked(ctx))
	links, err := s.Store.Links(ctx)
	var asking sync.WaitGroup
	for i, link := range links {
		if link.Server == "" {
			continue
		}
		if _, silent := s.silentServers.Load(link.Server); silent {
			// It is asked again for the next list, and this one does not wait.
			links[i].Views, links[i].Trouble = -1, link.Server+" does not answer"
			go s.askAbout(context.WithoutCancel(ctx), link)
			continue
		}
		asking.Go(func() { links[i] = s.askAbout(ctx, link) })
	}
	asking.Wait()
	return slices.DeleteFunc(links, func(link Link) bool { return link.Revoking && link.Gone }), err
}

// askAbout fills in what only a link's team server knows. One that is being revoked is revoked now, if the server answers.
func (s *Service) askAbout(ctx context.Context, link Link) Link {
	asking, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	var receipt Receipt
	var err error
	if link.Revoking {
		err = cmp.Or[error](s.finishRevoking(asking, link), errGone)
	} else {
		receipt, err = s.describeRemote(asking, link)
	}
	if errors.Is(asking.Err(), context.DeadlineExceeded) {
		s.silentServers.Store(link.Server, true)
		link.Views, link.Trouble = -1, link.Server+" does not answer"
		return link
	}
	s.silentServers.Delete(link.Server)
	if err != nil {
		link.Views, link.Gone, link.Trouble = -1, errors.Is(err, errGone), err.Error()
		return link
	}
	link.Views = receipt.Views
	if receipt.Paused {
		link.Trouble = "the team server has paused this link, until its owner resumes it"
	}
	if expires := receipt.Expires; expires != nil && *expires != link.Expires {
		link.Expires = *expires
		_ = s.SetExpiry(ctx, link.Token, link.Expires) // the next list tries again
	}
	return link
}

// Extend makes a link last for lifetime from now or, with 0, for ever. One that would last longer is left as it is.
func (s *Service) Extend(ctx context.Context, link Link, lifetime time.Duration) (Link, error) {
	if link.Revoking {
		return link, errRevoking
	}
	if link.Server != "" {
		link = s.askAbout(ctx, link)
	}
	if link.Expires == 0 || link.Expires > cmp.Or(Expiry(s.Now(), lifetime), link.Expires) {
		return link, nil
	}
	return s.ExpireAfter(ctx, link, lifetime)
}

// ExpireAfter makes a link expire after lifetime from now or, with 0, never.
func (s *Service) ExpireAfter(ctx context.Context, link Link, lifetime time.Duration) (Link, error) {
	if link.Revoking {
		return link, errRevoking
	}
	link.Expires = Expiry(s.Now(), lifetime)
	if link.Server != "" {
		if err := s.extendRemote(ctx, link); err != nil {
			return link, err
		}
	}
	return link, s.SetExpiry(ctx, link.Token, link.Expires)
}

// SetExpiry changes only a link's expiry.
func (s *Service) SetExpiry(ctx context.Context, token string, expires int64) error {
	return s.Store.change(ctx, token, `expires = ?`, expires)
}
