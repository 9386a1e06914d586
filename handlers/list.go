package handlers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/disk"
	"turnfold/store/ingest"
	"turnfold/store/search/query"
	"turnfold/views"
)

const (
	// sessionsAtFirst fills a tall window. More would hold up the first paint.
	sessionsAtFirst = 20
	sessionsPerPage = 50
	maxRefreshed    = 2000
)

func (s *Server) showList(c echo.Context) error {
	s.awaitFirstSessions(c)
	filter, bar, err := s.readFilter(c, "/")
	if err != nil {
		return err
	}
	if bar.Problem != "" {
		return s.showBadQuery(c, "Sessions", bar)
	}
	list := views.List{Filter: bar, Day: c.QueryParam("day")}
	if cursor := number(c.QueryParam("queued")); cursor > 0 && isFragment(c) {
		return s.showQueued(c, filter, list, cursor)
	}
	_, _ = fmt.Sscanf(c.QueryParam("after"), "%d_%d", &filter.After.Updated, &filter.After.Key) // none starts at the top
	shown, least := number(c.QueryParam("shown")), sessionsPerPage
	if filter.After.Key == 0 {
		least = sessionsAtFirst
	}
	size := min(max(shown, least), maxRefreshed)
	list.Returning = shown > 0
	filter.Limit = size + 1
	return s.showPage(c, "Sessions", "/", func(ctx context.Context, frame views.Frame) (templ.Component, error) {
		overview, err := s.Library.Overview(ctx, filter)
		sessions := overview.Rest
		// A page that is drawn again counts the rows on top among those that it has.
		size := max(size-len(overview.Needing)-len(overview.Running), least)
		if len(sessions) > size {
			sessions = sessions[:size]
			last := sessions[size-1]
			after := fmt.Sprintf("%d_%d", last.Cursor().Updated, last.Cursor().Key)
			list.Next = views.URL(ctx, "/", "q", bar.Text, "after", after, "day", frame.Clock.Day(last.UpdatedAt))
		}
		list.Needing, list.Running, list.Entries = s.entries(c, overview.Needing), s.entries(c, overview.Running), s.entries(c, sessions)
		list.MoreNeeding, list.Turnless = overview.MoreNeeding, s.entries(c, overview.Turnless)
		list.NeedingQuery = filter.Query.And(query.Condition{Key: query.Is, Value: query.NeedsYou}).String()
		if !isFragment(c) {
			list.Day = ""
		}
		if list.Next == "" && err == nil {
			err = s.addQueued(ctx, &list, filter.Query, 0, max(size-len(sessions), least))
		}
		facets, facetsErr := s.Library.Facets(ctx)
		list.Total = facets.Sessions
		if err = errors.Join(err, facetsErr, s.explain(ctx, &list)); isFragment(c) {
			return frame.Entries(list), err
		}
		shortcuts, shortcutsErr := s.shortcuts(ctx, filter.Query.String())
		frame.Shortcuts = shortcuts
		return frame.Sessions(list), cmp.Or(err, shortcutsErr)
	})
}

// showQueued goes on with the sessions that end the list while their files wait to be read.
func (s *Server) showQueued(c echo.Context, filter store.Filter, list views.List, cursor int) error {
	return s.showPage(c, "Sessions", "/", func(ctx context.Context, frame views.Frame) (templ.Component, error) {
		err := s.addQueued(ctx, &list, filter.Query, cursor, sessionsPerPage)
		return frame.Queued(list), err
	})
}

func (s *Server) addQueued(ctx context.Context, list *views.List, asked query.Query, cursor, limit int) error {
	queued, next, err := s.Library.Queued(ctx, asked, cursor, limit)
	for _, q := range queued {
		list.Queued = append(list.Queued, views.Entry{ID: q.ID, Session: &replay.Session{
			Head:         replay.Head{Agent: q.Agent, AgentName: q.AgentName},
			Summary:      replay.Summary{Title: q.Title, Branch: q.Branch, StartedAt: q.StartedAt},
			ProjectLabel: q.Project,
		}})
	}
	if next > 0 {
		list.NextQueued = views.URL(ctx, "/", "q", list.Filter.Text, "queued", strconv.Itoa(next))
	}
	return err
}

// awaitFirstSessions spares the very first page from being empty, for a moment at most.
func (s *Server) awaitFirstSessions(c echo.Context) {
	for deadline := time.After(300 * time.Millisecond); ; {
		changed := s.Library.Changed()
		if p := s.Library.Progress(); isFragment(c) || p.Read > 0 || !p.Reading() || p.Failure != "" {
			return
		}
		if stored, _ := s.Library.List(c.Request().Context(), store.Filter{Limit: 1}); len(stored) > 0 {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			return
		}
	}
}

// explain says, on the list's first page, what turnfold could not read and, if it found nothing, where it looked.
func (s *Server) explain(ctx context.Context, list *views.List) (err error) {
	if list.Day != "" {
		return nil
	}
	if list.Total == 0 {
		for _, path := range s.Library.Looked() {
			list.Looked = append(list.Looked, views.Folder{Path: path, Finding: finding(path)})
		}
	}
	list.Skipped, err = s.skipNotice(ctx)
	return err
}

func (s *Server) shortcuts(ctx context.Context, asked string) (*views.Shortcuts, error) {
	facets, err := s.Library.Facets(ctx)
	problems, problemsErr := s.Library.Problems(ctx)
	sessions, skipsErr := s.Library.WithSkips(ctx, 1)
	shortcuts := &views.Shortcuts{Query: asked, Projects: facets.Of[query.Project], Skipped: len(problems)+len(sessions) > 0}
	return shortcuts, cmp.Or(err, problemsErr, skipsErr)
}

func finding(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "does not exist"
	}
	if err := ingest.Check(path); err != nil {
		return "cannot be read: " + disk.Cause(err)
	}
	return "holds no chat"
}

// showDemo starts the demo beside this server, and leads to it.
func (s *Server) showDemo(c echo.Context) error {
	if s.StartDemo == nil {
		return echo.ErrNotFound
	}
	address, err := s.StartDemo()
	if err != nil {
		return fmt.Errorf("start the demo: %w", err)
	}
	return redirect(c, address)
}
