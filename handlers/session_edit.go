package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/views"
)

// edited answers a change to a session.
func edited(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	if isFragment(c) {
		// The page hears of the change as it does of any other.
		return c.NoContent(http.StatusNoContent)
	}
	ctx := c.Request().Context()
	if back, list := c.FormValue("back"), views.URL(ctx, "/"); back == list || strings.HasPrefix(back, list+"?") {
		return redirect(c, back)
	}
	return redirect(c, views.SessionURL(ctx, c.Param("id")))
}

func (s *Server) star(c echo.Context) error {
	return edited(c, s.Library.Star(c.Request().Context(), c.Param("id"), c.FormValue("starred") != ""))
}

func (s *Server) rename(c echo.Context) error {
	return edited(c, s.Library.Rename(c.Request().Context(), c.Param("id"), c.FormValue("name")))
}

// forget leads to the list even if the session is gone already, as it is for the second of two clicks.
func (s *Server) forget(c echo.Context) error {
	_, err := s.Library.Forget(c.Request().Context(), c.Param("id"))
	// A preview of any of its versions or subagents holds its text.
	s.previews.dropAll()
	if db.IgnoreNotFound(err) != nil {
		return err
	}
	return redirect(c, views.URL(c.Request().Context(), "/"))
}

func (s *Server) restore(c echo.Context) error {
	files, err := s.Library.Restore(c.Request().Context(), c.Param("id"), "")
	if err == nil && files[0].Outcome == library.InTheWay {
		err = db.Refuse("nothing was restored, because another file is at %s; move it away, or use turnfold restore --to", files[0].Path)
	}
	if err == nil && files[len(files)-1].Outcome == library.Lacking {
		err = db.Refuse("its files are back, but its agent also needs %s, which turnfold cannot restore", files[len(files)-1].Path)
	}
	if err != nil {
		return err
	}
	return redirect(c, views.URL(c.Request().Context(), "/sessions/"+c.Param("id"), "restored", "1"))
}
