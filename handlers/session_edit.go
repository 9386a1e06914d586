package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/views"
)

func (s *Server) edit(c echo.Context, change func(*store.Batch, *store.Session) error) error {
	ctx := c.Request().Context()
	err := s.Sessions.Write(ctx, func(b *store.Batch) error {
		session, err := b.Session(c.Param("id"))
		if err != nil {
			return err
		}
		return change(b, session)
	})
	if err != nil {
		return err
	}
	s.Indexer.Poke()
	if isFragment(c) {
		// The page hears of the change as it does of any other.
		return c.NoContent(http.StatusNoContent)
	}
	if back, list := c.FormValue("back"), views.URL(ctx, "/"); back == list || strings.HasPrefix(back, list+"?") {
		return redirect(c, back)
	}
	return redirect(c, views.SessionURL(ctx, c.Param("id")))
}

func (s *Server) star(c echo.Context) error {
	starred := c.FormValue("starred") != ""
	return s.edit(c, func(b *store.Batch, session *store.Session) error { return b.Star(session, starred) })
}

func (s *Server) rename(c echo.Context) error {
	name := c.FormValue("name")
	return s.edit(c, func(b *store.Batch, session *store.Session) error { return b.Rename(session, name) })
}

func (s *Server) session(c echo.Context) (*store.Session, error) {
	return store.Get(c.Request().Context(), s.Sessions, func(v *store.View) (*store.Session, error) { return v.Session(c.Param("id")) })
}

func (s *Server) forget(c echo.Context) error {
	session, err := s.session(c)
	if err == nil {
		_, err = s.Sharing.Forget(c.Request().Context(), session)
	}
	if err != nil {
		return err
	}
	s.previews.drop(session.ID)
	return redirect(c, views.URL(c.Request().Context(), "/"))
}
