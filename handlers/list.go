package handlers

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/store/ingest"
	"turnfold/views"
)

const (
	sessionsPerPage = 50
	maxRefreshed    = 2000
)

var stateOptions = []views.Link{{Text: "Running", URL: "running"}, {Text: "Waiting for you", URL: "waiting"}, {Text: "Ended without an answer", URL: "unanswered"}}

func (s *Server) showList(c echo.Context) error {
	list := views.List{Query: url.Values{}, Day: c.QueryParam("day")}
	for _, name := range []string{"project", "agent", "model", "branch", "state", "from", "to", "starred"} {
		if value := c.QueryParam(name); value != "" {
			list.Query.Set(name, value)
		}
	}
	filter, err := parseFilter(list.Query, s.clock(c).Time)
	if err != nil {
		return badRequest(err)
	}
	_, _ = fmt.Sscanf(c.QueryParam("after"), "%d_%d", &filter.After.Updated, &filter.After.Key) // none starts at the top
	size := min(max(number(c.QueryParam("shown")), sessionsPerPage), maxRefreshed)
	filter.Limit = size + 1
	s.awaitFirstSessions(c)
	return s.showPage(c, "Sessions", "/", func(view *store.View, frame views.Frame) (templ.Component, error) {
		if c.QueryParam("only") == "facets" {
			err := addFacets(view, &list)
			return list.Facets(), err
		}
		sessions, err := view.List(filter)
		if len(sessions) > size {
			sessions = sessions[:size]
			last, next := sessions[size-1], maps.Clone(list.Query)
			next.Set("after", strconv.FormatInt(last.Cursor().Updated, 10)+"_"+strconv.FormatInt(last.Cursor().Key, 10))
			next.Set("day", frame.Clock.Day(last.UpdatedAt))
			list.Next = views.URL(c.Request().Context(), "/") + "?" + next.Encode()
		}
		list.Entries = s.entries(c, sessions)
		if !isFragment(c) {
			list.Day = ""
		}
		if err = errors.Join(err, addFacets(view, &list), s.explainEnd(view, &list)); isFragment(c) {
			return frame.Entries(list), err
		}
		return frame.Sessions(list), err
	})
}

// awaitFirstSessions spares the very first page from being empty, for a moment at most.
func (s *Server) awaitFirstSessions(c echo.Context) {
	for deadline := time.After(300 * time.Millisecond); ; {
		changed := s.Sessions.Changed()
		if p := s.Indexer.Progress(); isFragment(c) || p.Read > 0 || !p.Reading() || p.Failure != "" {
			return
		}
		if stored, _ := store.Get(c.Request().Context(), s.Sessions, func(v *store.View) ([]*store.Session, error) { return v.List(store.Filter{Limit: 1}) }); len(stored) > 0 {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			return
		}
	}
}

func parseFilter(query url.Values, now time.Time) (store.Filter, error) {
	filter := store.Filter{
		Project: query.Get("project"), Agent: query.Get("agent"), Model: query.Get("model"), Branch: query.Get("branch"),
		Starred: query.Has("starred"), Now: now,
	}
	err := filter.Narrow(query.Get("state"), query.Get("from"), query.Get("to"))
	return filter, err
}

func addFacets(view *store.View, list *views.List) error {
	facets, err := view.Facets()
	if err != nil {
		return err
	}
	options := func(values []string) (links []views.Link) {
		for _, value := range values {
			links = append(links, views.Link{Text: value, URL: value})
		}
		return links
	}
	list.Total = facets.Sessions
	list.Filters = []views.Filter{
		{Name: "project", Any: "Any project", Options: options(facets.Projects)},
		{Name: "agent", Any: "Any agent", Options: options(facets.Agents)},
		{Name: "model", Any: "Any model", Options: options(facets.Models)},
		{Name: "branch", Any: "Any branch", Options: options(facets.Branches)},
		{Name: "state", Any: "Any state", Options: stateOptions},
	}
	return nil
}

// explainEnd says, at the end of the list, where turnfold looked and what it skipped.
func (s *Server) explainEnd(view *store.View, list *views.List) error {
	if list.Next != "" {
		return nil
	}
	for i := 0; list.Total == 0 && i < len(s.Searched); i++ {
		list.Looked = append(list.Looked, views.Folder{Path: s.Searched[i], Finding: finding(s.Searched[i])})
	}
	problems, err := s.Indexer.Problems(view)
	list.Problems = len(problems)
	return err
}

func finding(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "does not exist"
	}
	if err := ingest.Check(path); err != nil {
		return "cannot be read: " + ingest.Cause(err)
	}
	return "holds no chat"
}

func (s *Server) showSkipped(c echo.Context) error {
	return s.showPage(c, "Skipped", "/skipped", func(view *store.View, frame views.Frame) (templ.Component, error) {
		problems, err := s.Indexer.Problems(view)
		files := make([]views.Folder, len(problems))
		for i, problem := range problems {
			files[i] = views.Folder{Path: problem.Path, Finding: problem.Cause}
		}
		sessions, skipsErr := view.WithSkips()
		return frame.Skipped(files, s.entries(c, sessions)), cmp.Or(err, skipsErr)
	})
}
