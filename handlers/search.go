package handlers

import (
	"context"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store/search"
	"turnfold/views"
)

const (
	matchesPerPage = 12
	hitsPerMatch   = 3
	hitsInSession  = 100
)

func (s *Server) showSearch(c echo.Context) error {
	query := search.Query{Text: strings.TrimSpace(c.QueryParam("q")), Skip: number(c.QueryParam("skip")), Limit: matchesPerPage, Hits: hitsPerMatch}
	return s.showPage(c, "Search", "/search", func(ctx context.Context, frame views.Frame) (_ templ.Component, err error) {
		results := views.Results{Query: query.Text, Continued: query.Skip > 0, Partial: frame.Progress.Lengthy}
		if id := c.QueryParam("session"); id != "" {
			if query.Within, err = s.Library.Find(ctx, id); err != nil {
				return nil, err
			}
			query.Hits, results.Within = hitsInSession, new(s.entry(query.Within))
		}
		matches, more, err := s.Library.Search(ctx, query)
		for _, match := range matches {
			found := views.Match{Entry: s.entry(match.Session), Marked: match.Title}
			for _, hit := range match.Hits {
				found.Hits = append(found.Hits, views.Hit{Version: hit.VersionID, Seq: hit.Seq, Kind: hit.Kind, Snippet: hit.Snippet})
			}
			results.Matches = append(results.Matches, found)
		}
		if more {
			results.Next = views.URL(c.Request().Context(), "/search", "q", query.Text, "session", c.QueryParam("session"), "skip", strconv.Itoa(query.Skip+query.Limit))
		}
		if isFragment(c) {
			return frame.Results(results), err
		}
		return frame.Search(results), err
	})
}
