package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/replay/formats"
	"turnfold/store/archive"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/views"
)

// inSession serves a part of one of the owner's sessions.
func (s *Server) inSession(serve part) echo.HandlerFunc {
	return func(c echo.Context) error {
		if filtered := s.withListFilter(c); filtered != "" {
			return redirect(c, filtered)
		}
		ctx := c.Request().Context()
		cursor, err := s.cursor(ctx)
		if err != nil {
			return err
		}
		var answer reply
		err = s.Library.Read(ctx, c.Param("id"), func(session *library.Session) (err error) {
			answer, err = serve(s.ownerRequest(c, session, cursor))
			return err
		})
		if err != nil {
			return err
		}
		return answer.deliver(c)
	}
}

func (s *Server) ownerRequest(c echo.Context, session *library.Session, cursor string) *sessionRequest {
	ctx := c.Request().Context()
	r := s.newSessionRequest(c, session.Chat, s.entry(session.Session), views.SessionURL(ctx, session.ID))
	r.page.Revision, r.page.Edition, r.page.Follows = session.Revision, session.Edition, true
	r.subagents = func() (found []views.Subagent, err error) {
		children, err := session.Subagents()
		for _, child := range children {
			found = append(found, views.Subagent{Session: &child.Session, Base: views.SessionURL(ctx, child.ID)})
		}
		return found, err
	}
	r.ownSubagents = func() (found []editor, err error) {
		children, err := session.OwnSubagents()
		for _, child := range children {
			found = append(found, editor{sessionChat{&child.Session.Session, child.Chat}, views.SessionURL(ctx, child.ID), child.Edition})
		}
		return found, err
	}
	r.exported = func(format string) (*replay.Played, error) { return r.ownerExport(session.ID, format) }
	r.fillFrame = func(frame *views.Frame) error {
		frame.Cursor = cursor
		attention, err := session.Attention()
		s.fillStatus(frame, attention)
		return errors.Join(err, s.fillHeader(r, session), s.fillVersions(r, session), s.fillSidebar(r, frame, session))
	}
	return r
}

// fillHeader fills in what only the owner sees of a session's header.
func (s *Server) fillHeader(r *sessionRequest, session *library.Session) (err error) {
	ctx := r.Request().Context()
	if r.page.Subagents, err = session.CountSubagents(); err != nil {
		return err
	}
	parent, err := session.Parent()
	if err != nil {
		return err
	}
	if parent != nil {
		r.page.Parent = &views.Link{Text: views.Title(&parent.Session), URL: startURL(views.SessionURL(ctx, parent.ID), r.page.Session)}
	}
	r.page.Restored = r.QueryParam("restored") != ""
	r.page.Unfinished = session.Unfinished && !r.renderer.Display.Live
	r.page.Shared = slices.Contains(s.sharedSessions(r), cmp.Or(session.Of, session.ID))
	if session.FrozenAt == 0 {
		r.page.Resume = views.ShellCommandOn(s.Library.Login(ctx, session.Session), session.Dir, formats.Resume(session.Head))
	}
	if !session.Archived || session.Of != "" || r.page.Restored {
		return nil
	}
	err = session.Restorable(ctx)
	if refusal, refused := errors.AsType[*db.Refusal](err); refused {
		r.page.Resume, r.page.NoRestore = "", sentence(refusal.Reason)
		return nil
	}
	r.page.Restore = views.ShellCommand("", []string{"turnfold", "restore", session.ID})
	return err
}

func (s *Server) fillVersions(r *sessionRequest, session *library.Session) error {
	ctx := r.Request().Context()
	if session.Of != "" {
		r.page.VersionOf = views.SessionURL(ctx, session.Of)
		return nil
	}
	others, err := session.OtherVersions()
	r.page.Versions = nil
	for _, other := range others {
		r.page.Versions = append(r.page.Versions, views.Version{
			URL:      views.URL(ctx, "/sessions/"+archive.VersionID(session.ID, other.ID)+"/event", "seq", strconv.Itoa(other.FirstSeq)),
			Modified: other.Modified, Items: other.Items, Path: other.Path, Dropped: other.Dropped, SameFile: other.Path == session.Path,
		})
	}
	return err
}

func (s *Server) fillSidebar(c echo.Context, frame *views.Frame, session *library.Session) (err error) {
	if isFragment(c) {
		return nil
	}
	filter := s.listFilter(c)
	place, err := session.PlaceInList(filter)
	frame.Current, frame.Newer, frame.Older, frame.ListQuery = place.Listed, place.Newer, place.Older, filter.Query.String()
	frame.Recent = s.entries(c, place.Recent)
	return err
}
