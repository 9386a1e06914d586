package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/store/library"
	"turnfold/store/search"
	"turnfold/store/search/query"
	"turnfold/views"
)

// libraryRequest is a member's request for a page of the team's library. Those are the owner's pages, over other sessions.
type libraryRequest struct {
	echo.Context
	// ctx makes addresses lead to the library's pages, and to links.
	ctx    context.Context
	server *Server
	view   library.TeamView
	frame  views.Frame
	bar    views.FilterBar
	total  int
}

func (s *Server) inLibrary(title, path string, draw func(*libraryRequest) (templ.Component, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := &libraryRequest{Context: c, ctx: views.InLibrary(c.Request().Context()), server: s}
		var err error
		if r.view, err = s.Team.Library.View(r.ctx); err != nil {
			return err
		}
		r.frame = views.Frame{Title: title, Section: path, Clock: s.clock(c)}
		if err := r.readFilter(path); err != nil {
			return err
		}
		status, page := http.StatusBadRequest, r.frame.BadQuery(r.bar)
		if r.bar.Problem == "" {
			status = http.StatusOK
			if page, err = draw(r); err != nil {
				return err
			}
		} else if isFragment(c) {
			page = views.ErrorFragment(r.bar.Problem)
		}
		c.SetRequest(c.Request().WithContext(r.ctx))
		return render(c, status, page)
	}
}

func (r *libraryRequest) readFilter(path string) error {
	asked, problem := r.server.readQuery(r)
	asked = asked.WithAuthors()
	r.bar = views.FilterBar{
		Path: path, Text: asked.String(), Query: asked, Now: r.frame.Clock.Time, Names: map[query.Key][]string{}, OfTeam: true,
	}
	if problem != nil {
		r.bar.Text, r.bar.Problem = cmp.Or(r.QueryParam("q"), r.bar.Text), sentence(problem.Error())
	}
	facets, err := r.view.Facets(r.ctx)
	for key, all := range facets.Of {
		for _, facet := range all {
			r.bar.Names[key] = append(r.bar.Names[key], facet.Name)
		}
	}
	r.total, r.frame.Team = facets.Sessions, &views.TeamSide{
		Member: teammate(r).Login, Server: r.server.URL, Query: r.bar.Text, Waiting: r.view.Waiting,
		Authors: facets.Of[query.Author], Projects: facets.Of[query.Project],
	}
	return err
}

func (r *libraryRequest) entry(session *store.Session) views.Entry {
	cost := r.server.Prices.Cost(session.Usage)
	return views.Entry{Session: &session.Session, ID: session.ID, Cost: cost, Author: r.view.AuthorOf(session)}
}

func listLibrary(r *libraryRequest) (templ.Component, error) {
	filter := store.Filter{Query: r.bar.Query, Now: r.bar.Now, Limit: sessionsPerPage + 1}
	_, _ = fmt.Sscanf(r.QueryParam("after"), "%d_%d", &filter.After.Updated, &filter.After.Key) // none starts at the top
	sessions, err := r.view.List(r.ctx, filter)
	list := views.List{Filter: r.bar, Total: r.total}
	if len(sessions) > sessionsPerPage {
		sessions = sessions[:sessionsPerPage]
		last := sessions[len(sessions)-1]
		after := fmt.Sprintf("%d_%d", last.Cursor().Updated, last.Cursor().Key)
		list.Next = views.URL(r.ctx, "/", "q", r.bar.Text, "after", after, "day", r.frame.Clock.Day(last.UpdatedAt))
	}
	for _, session := range sessions {
		list.Entries = append(list.Entries, r.entry(session))
	}
	if isFragment(r) {
		list.Day = r.QueryParam("day")
		return r.frame.Entries(list), err
	}
	return r.frame.Library(list), err
}

func searchLibrary(r *libraryRequest) (templ.Component, error) {
	asked := search.Query{Query: r.bar.Query, Now: r.bar.Now, Skip: number(r.QueryParam("skip")), Limit: matchesPerPage, Hits: hitsPerMatch}
	found, err := r.view.Search(r.ctx, asked)
	results := shownResults(asked, found, r.entry)
	results.Query, results.Partial = strings.TrimSpace(r.QueryParam("q")), r.view.Waiting > 0
	if found.More {
		results.Next = views.URL(r.ctx, "/search", "q", results.Query, "skip", strconv.Itoa(asked.Skip+asked.Limit))
	}
	if isFragment(r) {
		return r.frame.Results(results), err
	}
	return r.frame.Search(results), err
}

func (s *Server) suggestInLibrary(c echo.Context) error {
	view, err := s.Team.Library.View(c.Request().Context())
	if err != nil {
		return err
	}
	word := query.LastWordOf(c.QueryParam("q")).WithAuthors()
	suggestions, err := view.Suggest(c.Request().Context(), word, s.clock(c).Time)
	if err != nil {
		return err
	}
	return sendSuggested(c, word, suggestions)
}
