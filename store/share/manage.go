package share

import (
	"context"
	"errors"
	"sync"
	"time"

	"turnfold/store/db"
)

// List returns every link, newest first. Those on team servers have their views from there, if it answers.
func (s *Service) List(ctx context.Context) ([]Link, error) {
	// Listing must work on a full disk too.
	_ = s.SaveViews(ctx)
	links, err := s.Store.Links(ctx)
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
func (s *Service) Extend(ctx context.Context, link Link, lifetime time.Duration) (Link, error) {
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

// Revoke ends a link and deletes its snapshot. It does not wait behind indexing.
func (s *Service) Revoke(ctx context.Context, link Link) error {
	if link.Server != "" {
		if err := s.withdraw(ctx, link); err != nil {
			return db.Refuse("%s still works: %v", link.URL, err)
		}
	}
	return s.Store.delete(ctx, link)
}

// RevokeAll revokes the links of the sessions that are about to be forgotten. It goes on if a team
// server cannot be reached, and says so in unreached.
func (s *Service) RevokeAll(ctx context.Context, forgotten func(sessionID string) (bool, error)) (revoked int, unreached, err error) {
	links, err := s.Store.links(ctx, `WHERE session_id > ''`)
	if err != nil {
		return 0, nil, err
	}
	for _, link := range links {
		if is, err := forgotten(link.SessionID); err != nil {
			return revoked, unreached, err
		} else if !is {
			continue
		}
		switch err := s.Revoke(ctx, link); {
		case err == nil:
			revoked++
		case link.Server == "":
			return revoked, unreached, err
		default:
			// The link must stay on record to be revoked later, but its title need not.
			unreached = errors.Join(unreached, err, s.Store.change(ctx, link.Token, `title = ''`), s.Store.db.Scrub(ctx))
		}
		// Without its secrets a link stops following, even if another session takes this id.
		if err := s.dropSecrets(ctx, link.Token); err != nil {
			return revoked, unreached, err
		}
	}
	return revoked, unreached, nil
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
	return s.Store.db.Write(ctx, func(tx *db.Tx) (err error) {
		for token, views := range counted {
			err = errors.Join(err, tx.Exec(`UPDATE links SET views = views + ? WHERE token = ?`, views, token))
		}
		return err
	})
}
