package handlers

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay/formats"
	"turnfold/store"
	"turnfold/store/ingest"
	"turnfold/views"
)

const (
	recentSessions = 30
	// A wait for changes ends before proxies give up on it, and looks now and
	// then for what another process has written.
	longestWait = 25 * time.Second
	lookEvery   = time.Second
)

func ignoreNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (s *Server) entry(session *store.Session) views.Entry {
	return views.Entry{
		Session: &session.Session, ID: session.ID, Cost: s.Prices.Cost(session.Usage),
		Archived: session.Archived, Superseded: session.Superseded, Starred: session.Starred,
	}
}

func (s *Server) entries(c echo.Context, sessions []*store.Session) []views.Entry {
	shared := s.sharedSessions(c)
	entries := make([]views.Entry, len(sessions))
	for i, session := range sessions {
		entries[i] = s.entry(session)
		entries[i].Shared = slices.Contains(shared, session.ID)
	}
	return entries
}

// sharedSessions only decorates, so sessions stay readable if it fails.
func (s *Server) sharedSessions(c echo.Context) []string {
	ids, _ := store.Get(c.Request().Context(), s.Sharing.Shares, func(v *store.View) ([]string, error) { return v.SharedSessions(s.Now()) })
	return ids
}

// describe fills in what only the owner sees of a session's header.
func (s *Server) describe(v *visit, view *store.View, session *store.Session) (err error) {
	if v.page.Subagents, err = view.CountSubagents(session); err != nil {
		return err
	}
	source, err := view.Source(session.Path)
	v.page.Unfinished = source.Unfinished && !v.renderer.Display.Live
	v.page.Shared = slices.Contains(s.sharedSessions(v), session.ID)
	if !session.Archived && session.FrozenAt == 0 {
		v.page.Resume = views.ShellCommand(session.Dir, formats.Resume(session.Head))
	}
	return err
}

func shownProgress(p ingest.Progress) views.Progress {
	return views.Progress{Reading: p.Reading(), Lengthy: p.Lengthy || !p.Scanned, Read: p.Read, Files: p.Files, Failure: p.Failure}
}

// surround fills in the sidebar. The current session may be nil.
func (s *Server) surround(c echo.Context, frame *views.Frame, view *store.View, current *store.Session) (err error) {
	frame.Progress = shownProgress(s.Indexer.Progress())
	if frame.Cursor, err = s.cursor(view); err != nil || frame.Section == "/" || isFragment(c) && frame.Section != "/recent" {
		return err
	}
	if current != nil {
		frame.Current = current.ID
		if frame.Newer, frame.Older, err = view.Neighbours(current); err != nil {
			return err
		}
	}
	recent, err := view.List(store.Filter{Limit: recentSessions})
	frame.Recent = s.entries(c, recent)
	return err
}

// showPage serves one of the owner's pages that is not a session's.
func (s *Server) showPage(c echo.Context, title, section string, draw func(*store.View, views.Frame) (templ.Component, error)) error {
	component, err := store.Get(c.Request().Context(), s.Sessions, func(view *store.View) (templ.Component, error) {
		frame := views.Frame{Title: title, Section: section, Clock: s.clock(c)}
		if err := s.surround(c, &frame, view, nil); err != nil {
			return nil, err
		}
		return draw(view, frame)
	})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, component)
}

func (s *Server) showRecent(c echo.Context) error {
	section := "/recent"
	if c.QueryParam("only") != "" {
		section = "/"
	}
	return s.showPage(c, "", section, func(_ *store.View, frame views.Frame) (templ.Component, error) {
		frame.Current = c.QueryParam("current")
		return frame.Recents(), nil
	})
}

// cursor changes whenever a page might.
func (s *Server) cursor(view *store.View) (string, error) {
	revision, err := view.Revision()
	p := s.Indexer.Progress()
	return fmt.Sprintf("%d-%t-%d-%d-%d", revision, p.Scanned, p.Files, p.Unsearchable, len(p.Failure)), err
}

// awaitChange answers with the cursor once it differs from the one given.
func (s *Server) awaitChange(c echo.Context) error {
	ctx, deadline := c.Request().Context(), time.After(longestWait)
	for {
		changed := s.Sessions.Changed()
		cursor, err := store.Get(ctx, s.Sessions, s.cursor)
		if err != nil {
			return err
		}
		if cursor == c.QueryParam("cursor") {
			select {
			case <-changed:
				continue
			case <-time.After(lookEvery):
				continue
			case <-deadline:
			case <-s.Stopping:
				return c.NoContent(http.StatusServiceUnavailable)
			case <-ctx.Done():
			}
		}
		return c.String(http.StatusOK, cursor)
	}
}
