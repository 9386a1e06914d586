package handlers

import (
	"context"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/views"
)

// usageMemo keeps the last report, which takes every session's ledger to make.
type usageMemo struct {
	sync.Mutex
	revision int64
	since    time.Time
	zone     *time.Location
	usage    views.Usage
}

func (s *Server) showUsage(c echo.Context) error {
	days := min(number(c.QueryParam("days")), 36500)
	return s.showPage(c, "Usage", "/usage", func(ctx context.Context, frame views.Frame) (templ.Component, error) {
		revision, err := s.Library.Revision(ctx)
		if err != nil {
			return nil, err
		}
		since, memo := store.LastDays(frame.Clock.Time, days), &s.usageMemo
		memo.Lock()
		defer memo.Unlock()
		if memo.revision != revision || !memo.since.Equal(since) || memo.zone != frame.Clock.Location() {
			report, err := s.Library.Usage(ctx, since, frame.Clock.Location())
			if err != nil {
				return nil, err
			}
			memo.revision, memo.since, memo.zone, memo.usage = revision, since, frame.Clock.Location(), views.NewUsage(report, s.Prices.Cost)
			memo.usage.Problems = s.Prices.Problems
		}
		return frame.Usage(memo.usage, days, s.PriceFile), nil
	})
}
