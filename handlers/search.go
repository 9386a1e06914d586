package handlers

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/store/search"
	"turnfold/views"
)

const (
	matchesPerPage = 12
	hitsPerMatch   = 3
	hitsInSession  = 100
)

func (s *Server) showSearch(c echo.Context) error {
	filter, bar, err := s.readFilter(c, "/search")
	if err != nil {
		return err
	}
	text := strings.TrimSpace(c.QueryParam("q"))
	query := search.Query{Query: filter.Query, Now: filter.Now, Skip: number(c.QueryParam("skip")), Limit: matchesPerPage, Hits: hitsPerMatch}
	if bar.Problem != "" {
		c.Response().Status, query = http.StatusBadRequest, search.Query{}
	}
	return s.showPage(c, "Search", "/search", func(ctx context.Context, frame views.Frame) (_ templ.Component, err error) {
		var within *views.Entry
		if id := c.QueryParam("session"); id != "" {
			if query.Within, err = s.Library.Find(ctx, id); err != nil {
				return nil, err
			}
			query.Hits, within = hitsInSession, new(s.entry(query.Within))
		}
		found, err := s.Library.Search(ctx, query)
		results := shownResults(query, found, s.entry)
		results.Query, results.Within, results.Partial, results.Problem = text, within, frame.Progress.Lengthy, bar.Problem
		// A box's popup has no room for menus.
		if !isFragment(c) || c.QueryParam("menus") != "" {
			results.Filter = &bar
		}
		if err == nil && within == nil && !results.Continued {
			results.Origins, err = s.originsOf(ctx, frame, query.Query)
		}
		if found.More {
			results.Next = views.URL(c.Request().Context(), "/search",
				"q", text, "session", c.QueryParam("session"), "skip", strconv.Itoa(query.Skip+query.Limit))
		}
		if isFragment(c) {
			return frame.Results(results), err
		}
		return frame.Search(results), err
	})
}

func shownResults(query search.Query, found search.Results, entry func(*store.Session) views.Entry) views.Results {
	results := views.Results{Continued: query.Skip > 0, Exact: found.Exact, Loose: found.Loose, Rough: found.Rough}
	for _, match := range found.Matches {
		results.Matches = append(results.Matches, shownMatch(match, entry(match.Session)))
	}
	return results
}

func shownMatch(match search.Match, entry views.Entry) views.Match {
	shown := views.Match{Entry: entry, Marked: match.Title, Looseness: match.Looseness(), FirstLoose: match.FirstLoose}
	for _, hit := range match.Hits {
		shown.Hits = append(shown.Hits, views.Hit{
			SessionID: hit.SessionID, Where: hit.Where(), Turn: hit.Turn, Seq: hit.Seq, Phrase: hit.Phrase, Snippet: hit.Snippet,
		})
	}
	return shown
}
