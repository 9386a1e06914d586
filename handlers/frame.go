package handlers

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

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

func (s *Server) entry(session *store.Session) views.Entry {
	return views.Entry{
		Session: &session.Session, ID: session.ID, Cost: s.Prices.Cost(session.Usage), Archived: session.Archived, Starred: session.Starred,
		Unread: session.Unread(s.Now()), Needs: session.Need(s.Now()), Machine: string(session.Machine),
	}
}

func (s *Server) entries(c echo.Context, sessions []*store.Session) []views.Entry {
	if len(sessions) == 0 {
		return nil
	}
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
	ids, _ := s.Library.SharedSessions(c.Request().Context())
	return ids
}

func shownProgress(p ingest.Progress) views.Progress {
	return views.Progress{Reading: p.Reading(), Lengthy: p.Lengthy || !p.Scanned, Read: p.Read, Files: p.Files, Failure: p.Failure}
}

// fillStatus fills in what each of the owner's pages tells of the whole library.
func (s *Server) fillStatus(frame *views.Frame, attention store.Attention) {
	frame.Needing, frame.Progress, frame.Outside = len(attention.Needing), shownProgress(s.Library.Progress()), s.Outside
}

// A drawPage reads what a page needs, and returns the page or its fragment.
type drawPage func(context.Context, views.Frame) (templ.Component, error)

// showPage serves one of the owner's pages that is not a session's.
func (s *Server) showPage(c echo.Context, title, section string, draw drawPage) (err error) {
	ctx := c.Request().Context()
	frame := views.Frame{Title: title, Section: section, Clock: s.clock(c)}
	// The cursor is taken first, so that the page hears of any change that it may have missed.
	if frame.Cursor, err = s.cursor(ctx); err != nil {
		return err
	}
	attention, err := s.Library.Attention(ctx)
	if err != nil {
		return err
	}
	s.fillStatus(&frame, attention)
	if section != "/" && (!isFragment(c) || section == "/recent") {
		filter := s.listFilter(c)
		recent, err := s.Library.List(ctx, filter)
		if err != nil {
			return err
		}
		frame.Recent, frame.ListQuery = s.entries(c, recent), filter.Query.String()
	}
	component, err := draw(ctx, frame)
	if err != nil {
		return err
	}
	return render(c, c.Response().Status, component)
}

func (s *Server) showRecent(c echo.Context) error {
	section := "/recent"
	if c.QueryParam("only") != "" {
		section = "/"
	}
	return s.showPage(c, "", section, func(ctx context.Context, frame views.Frame) (_ templ.Component, err error) {
		if frame.Current = c.QueryParam("current"); section == "/" {
			frame.Shortcuts, err = s.shortcuts(ctx, c.QueryParam("q"))
		}
		return frame.Recents(), err
	})
}

// cursor changes whenever a page might.
func (s *Server) cursor(ctx context.Context) (string, error) {
	p := s.Library.Progress()
	revision, err := s.Library.Revision(ctx)
	attention, attentionErr := s.Library.Attention(ctx)
	cursor := fmt.Sprintf("%d.%x-%t-%d-%d-%d", revision, attentionHash(attention), p.Scanned, p.Files, p.Unsearchable, len(p.Failure))
	return cursor, cmp.Or(err, attentionErr)
}

// awaitChange answers with the cursor once it differs from the one given.
func (s *Server) awaitChange(c echo.Context) error {
	ctx, deadline := c.Request().Context(), time.After(longestWait)
	// A page is open, so its reader is a click away from usage.
	s.Library.PrepareUsage(ctx)
	for {
		changed := s.Library.Changed()
		cursor, err := s.cursor(ctx)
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
