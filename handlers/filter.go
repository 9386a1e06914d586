package handlers

import (
	"cmp"
	"context"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/store/search/query"
	"turnfold/views"
)

const maxSuggestions = 13

// readQuery reads the query that the address holds.
func (s *Server) readQuery(c echo.Context) (query.Query, error) {
	return query.FromParameters(c.QueryParams(), s.clock(c).Time)
}

// readFilter reads what the address narrows the page at path by. If the bar has a Problem, showBadQuery is the page.
func (s *Server) readFilter(c echo.Context, path string) (store.Filter, views.FilterBar, error) {
	asked, problem := s.readQuery(c)
	bar := views.FilterBar{Path: path, Text: asked.String(), Query: asked, Now: s.clock(c).Time, Names: map[query.Key][]string{}}
	if path == "/usage" {
		bar.Kept = []string{"by", c.QueryParam("by"), "measure", c.QueryParam("measure")}
	}
	if problem != nil {
		bar.Text, bar.Problem = cmp.Or(c.QueryParam("q"), bar.Text), sentence(problem.Error())
	}
	facets, err := s.Library.Facets(c.Request().Context())
	for key, all := range facets.Of {
		for _, facet := range all {
			bar.Names[key] = append(bar.Names[key], facet.Name)
		}
	}
	return store.Filter{Query: asked, Now: bar.Now}, bar, err
}

func (s *Server) showBadQuery(c echo.Context, title string, bar views.FilterBar) error {
	if isFragment(c) {
		return render(c, http.StatusBadRequest, views.ErrorFragment(bar.Problem))
	}
	c.Response().Status = http.StatusBadRequest
	return s.showPage(c, title, bar.Path, func(ctx context.Context, frame views.Frame) (_ templ.Component, err error) {
		if bar.Path == "/" {
			// The page's first refresh brings them, and would push the filter down on a phone.
			frame.Shortcuts, err = s.shortcuts(ctx, "")
		}
		return frame.BadQuery(bar), err
	})
}

func (s *Server) showMenus(c echo.Context) error {
	path := c.QueryParam("for")
	if path != "/usage" && path != "/search" {
		path = "/"
	}
	_, bar, err := s.readFilter(c, path)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, bar.NameMenus())
}

// sendSuggestions completes the text before the caret of a box.
func (s *Server) sendSuggestions(c echo.Context) error {
	word := query.LastWordOf(c.QueryParam("q"))
	suggestions, err := s.Library.Suggest(c.Request().Context(), word, s.clock(c).Time)
	if err != nil {
		return err
	}
	return sendSuggested(c, word, suggestions)
}

func sendSuggested(c echo.Context, word query.LastWord, suggestions []query.Suggestion) error {
	shown := append([]query.Suggestion{}, suggestions[:min(len(suggestions), maxSuggestions)]...)
	return c.JSON(http.StatusOK, map[string]any{"before": word.Before, "key": word.Key, "suggestions": shown})
}
