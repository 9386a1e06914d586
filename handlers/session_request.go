package handlers

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/library"
	"turnfold/views"
)

const densityCookie = "turnfold_view"

// sessionRequest is one request for a part of a session, by its owner or by a guest.
type sessionRequest struct {
	echo.Context
	server   *Server
	chat     library.Chat
	page     views.SessionPage
	renderer *views.Renderer
	// subagents lists those that a call in this session may have started.
	subagents func() ([]views.Subagent, error)
	// ownSubagents lists those whose work and cost count as the session's.
	ownSubagents func() ([]editor, error)
	// exported returns what a download holds. It is called after the read has ended.
	exported func(format string) (*replay.Played, error)
	// exportNote tells the reader of that file what it holds.
	exportNote string
	// fillFrame fills in the header and the frame, which a fragment does without.
	fillFrame func(*views.Frame) error
}

// A part reads what it needs and returns how to reply. The reply is sent after
// the read ends, so that a slow client holds no connection to the store.
type part func(*sessionRequest) (reply, error)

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

func (s *Server) newSessionRequest(c echo.Context, chat library.Chat, entry views.Entry, base string) *sessionRequest {
	clock := s.clock(c)
	renderer := &views.Renderer{
		Session: entry.Session, Display: entry.Display(clock.Time, density(c)), Clock: clock,
		Base: base, Nested: c.QueryParam("nested") != "",
	}
	return &sessionRequest{Context: c, server: s, chat: chat, renderer: renderer, page: views.SessionPage{Entry: entry, Renderer: renderer}}
}

// density is the one in the URL, or else the one that the reader chose last.
func density(c echo.Context) replay.Density {
	known := []replay.Density{replay.Answers, replay.Messages, replay.Everything}
	if asked := replay.Density(c.QueryParam("view")); slices.Contains(known, asked) {
		if !isFragment(c) {
			c.SetCookie(&http.Cookie{
				Name: densityCookie, Value: string(asked), Path: views.URL(c.Request().Context(), "/"),
				MaxAge: cookieSeconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
		return asked
	}
	if cookie, err := c.Cookie(densityCookie); err == nil && slices.Contains(known, replay.Density(cookie.Value)) {
		return replay.Density(cookie.Value)
	}
	return replay.Answers
}

func (r *sessionRequest) load(seqs []int) (err error) {
	r.renderer.Events, err = r.chat.Events(seqs)
	return err
}

func (r *sessionRequest) loadSubagents() (err error) {
	r.renderer.Subagents, err = r.subagents()
	return err
}

func (r *sessionRequest) frame() (views.Frame, error) {
	frame := views.Frame{Title: views.Title(r.page.Session), Clock: r.renderer.Clock, Guest: r.page.Guest}
	if err := r.fillFrame(&frame); err != nil || r.page.Edited || r.page.Subagents == 0 {
		return frame, err
	}
	editors, err := r.subagentEditors()
	r.page.SubagentsEdited = len(editors) > 0
	return frame, err
}

// fragment replies with a piece of the page, wrapped in a page if no script asked for it.
func (r *sessionRequest) fragment(component templ.Component, turn *replay.Turn) (reply, error) {
	if isFragment(r) {
		return reply{component: component}, nil
	}
	frame, err := r.frame()
	back := views.Link{Text: "Back to the chat", URL: r.renderer.Base}
	if turn != nil {
		back.URL = r.renderer.Permalink(views.Place{Turn: turn})
	}
	return reply{component: frame.Part(back, component)}, err
}
