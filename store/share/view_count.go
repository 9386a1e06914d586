package share

import (
	"context"
	"errors"
	"sync"

	"turnfold/store/db"
)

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
