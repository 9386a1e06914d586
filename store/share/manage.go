package share

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"turnfold/store"
)

// List returns every link, newest first. Those on team servers have their views from there, if it answers.
func (s *Service) List(ctx context.Context) ([]store.Link, error) {
	// Listing must work on a full disk too.
	_ = s.SaveViews(ctx)
	links, err := store.Get(ctx, s.Shares, (*store.View).Links)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var asking sync.WaitGroup
	for i := range links {
		if links[i].Server != "" {
			asking.Go(func() { links[i].Views = s.remoteViews(ctx, links[i]) })
		}
	}
	asking.Wait()
	return links, err
}

// Extend makes a link expire after lifetime from now or, with 0, never.
func (s *Service) Extend(ctx context.Context, link store.Link, lifetime time.Duration) (store.Link, error) {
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
	return s.change(ctx, token, func(link *store.Link) { link.Expires = expires })
}

// change edits a link as it is now, so as not to undo another change.
func (s *Service) change(ctx context.Context, token string, edit func(*store.Link)) error {
	return s.Shares.Write(ctx, func(b *store.Batch) error {
		link, err := b.Link(token)
		if err != nil {
			return err
		}
		edit(&link)
		return b.SaveLink(&link)
	})
}

// Revoke ends a link and deletes its snapshot. It does not wait behind indexing.
func (s *Service) Revoke(ctx context.Context, link store.Link) error {
	if link.Server != "" {
		if err := s.withdraw(ctx, link); err != nil {
			return refusal("%s still works: %v", link.URL, err)
		}
	}
	if err := s.Shares.Write(ctx, func(b *store.Batch) error { return b.DeleteLink(link) }); err != nil {
		return err
	}
	return s.Shares.Scrub(ctx)
}

// Forget revokes the links of a session and its subagents, and removes the
// session for good. It does so even if a team server cannot be reached, and then says so.
func (s *Service) Forget(ctx context.Context, session *store.Session) (revoked int, err error) {
	subagents, err := store.Get(ctx, s.Sessions, func(v *store.View) ([]*store.Session, error) { return v.Subagents(session) })
	if err != nil {
		return 0, err
	}
	links, err := store.Get(ctx, s.Shares, (*store.View).Links)
	if err != nil {
		return 0, err
	}
	var unreached error
	for _, link := range links {
		if !slices.ContainsFunc(append(subagents, session), func(s *store.Session) bool { return s.ID == link.SessionID }) {
			continue
		}
		switch err := s.Revoke(ctx, link); {
		case err == nil:
			revoked++
		case link.Server == "":
			return revoked, err
		default:
			unreached = errors.Join(unreached, err)
		}
		// Without its secrets a link stops following, even if another session takes this id.
		if err := s.dropSecrets(ctx, link.Token); err != nil {
			return revoked, err
		}
	}
	if err := s.Sessions.Forget(ctx, session.ID); err != nil || unreached == nil {
		return revoked, err
	}
	return revoked, refusal("the session is forgotten, but %v; revoke it when the server answers", unreached)
}

// viewCounts keeps readers from each costing a write to disk.
type viewCounts struct {
	sync.Mutex
	byToken map[string]int
}

// CountView notes that a link was opened.
func (s *Service) CountView(token string) { s.views.add(token, 1) }

func (v *viewCounts) add(token string, views int) {
	v.Lock()
	defer v.Unlock()
	if v.byToken == nil {
		v.byToken = map[string]int{}
	}
	v.byToken[token] += views
}

// SaveViews stores the views counted since it was last called.
func (s *Service) SaveViews(ctx context.Context) error {
	s.views.Lock()
	counted := s.views.byToken
	s.views.byToken = nil
	s.views.Unlock()
	if counted == nil {
		return nil
	}
	return s.Shares.Write(ctx, func(b *store.Batch) (err error) {
		for token, views := range counted {
			err = errors.Join(err, b.AddViews(token, views))
		}
		return err
	})
}
