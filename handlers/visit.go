package handlers

import (
	"errors"
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/views"
)

const densityCookie = "turnfold_view"

// visit is one request for a part of a session, by its owner or by a guest.
type visit struct {
	echo.Context
	server   *Server
	book     book
	page     views.SessionPage
	renderer *views.Renderer
	// subagents lists those that a call in this session may have started.
	subagents func() ([]views.Subagent, error)
	// dress fills in the header and the frame, which a fragment does without.
	dress func(*views.Frame) error
}

// A part reads what it needs and returns how to reply. The reply is sent after
// the read ends, so that a slow client holds no connection to the store.
type part func(*visit) (reply, error)

// reply is either a component to draw or something else to do.
type reply struct {
	component templ.Component
	send      func() error
}

func (r reply) deliver(c echo.Context) error {
	if r.send != nil {
		return r.send()
	}
	return render(c, http.StatusOK, r.component)
}

func (s *Server) newVisit(c echo.Context, b book, entry views.Entry, base string) *visit {
	clock := s.clock(c)
	renderer := &views.Renderer{
		Session: entry.Session, Display: entry.Display(clock.Time, density(c)), Clock: clock, Base: base, Nested: c.QueryParam("nested") != "",
	}
	return &visit{Context: c, server: s, book: b, renderer: renderer, page: views.SessionPage{Entry: entry, Renderer: renderer}}
}

// density is the one in the URL, or else the one that the reader chose last.
func density(c echo.Context) replay.Density {
	known := []replay.Density{replay.Answers, replay.Messages, replay.Everything}
	if asked := replay.Density(c.QueryParam("view")); slices.Contains(known, asked) {
		if !isFragment(c) {
			c.SetCookie(&http.Cookie{Name: densityCookie, Value: string(asked), Path: views.URL(c.Request().Context(), "/"), MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		return asked
	}
	if cookie, err := c.Cookie(densityCookie); err == nil && slices.Contains(known, replay.Density(cookie.Value)) {
		return replay.Density(cookie.Value)
	}
	return replay.Answers
}

func (v *visit) load(seqs []int) (err error) {
	v.renderer.Events, err = v.book.events(seqs)
	return err
}

func (v *visit) loadSubagents() (err error) {
	v.renderer.Subagents, err = v.subagents()
	return err
}

func (v *visit) frame() (views.Frame, error) {
	frame := views.Frame{Title: views.Title(v.page.Session), Clock: v.renderer.Clock, Guest: v.page.Guest}
	err := v.dress(&frame)
	return frame, err
}

// fragment replies with a piece of the page, wrapped in a page if no script asked for it.
func (v *visit) fragment(component templ.Component, turn *replay.Turn) (reply, error) {
	if isFragment(v) {
		return reply{component: component}, nil
	}
	frame, err := v.frame()
	back := views.Link{Text: "Back to the chat", URL: v.renderer.Base}
	if turn != nil {
		back.URL = v.renderer.Permalink(views.Place{Turn: turn})
	}
	return reply{component: frame.Part(back, component)}, err
}

// inSession serves a part of one of the owner's sessions.
func (s *Server) inSession(serve part) echo.HandlerFunc {
	return func(c echo.Context) error {
		answer, err := store.Get(c.Request().Context(), s.Sessions, func(view *store.View) (reply, error) {
			session, err := view.Session(c.Param("id"))
			if err != nil {
				return reply{}, err
			}
			return serve(s.ownerVisit(c, view, session))
		})
		if err != nil {
			return err
		}
		return answer.deliver(c)
	}
}

func (s *Server) ownerVisit(c echo.Context, view *store.View, session *store.Session) *visit {
	ctx := c.Request().Context()
	v := s.newVisit(c, storedBook{view, session}, s.entry(session), views.SessionURL(ctx, session.ID))
	v.page.Revision, v.page.Edition, v.page.Follows = session.Revision, session.Edition(), true
	// A subagent's own subagents are its siblings.
	top := func() (*store.Session, error) {
		parent, err := view.Parent(session)
		if errors.Is(err, store.ErrNotFound) {
			return session, nil
		}
		return parent, err
	}
	v.subagents = func() (found []views.Subagent, err error) {
		parent, err := top()
		if err != nil {
			return nil, err
		}
		children, err := view.Subagents(parent)
		for _, child := range children {
			found = append(found, views.Subagent{Session: &child.Session, Base: views.SessionURL(ctx, child.ID)})
		}
		return found, err
	}
	v.dress = func(frame *views.Frame) error {
		parent, err := top()
		if err != nil {
			return err
		}
		if parent != session {
			v.page.Parent = &views.Link{Text: views.Title(&parent.Session), URL: views.SessionURL(ctx, parent.ID)}
		}
		return errors.Join(s.describe(v, view, session), s.surround(c, frame, view, parent))
	}
	return v
}
