package handlers

import (
	"cmp"
	"slices"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

func (s *Server) shareRequest(c echo.Context, snapshot *share.Snapshot) (*sessionRequest, error) {
	sessions, err := snapshot.Sessions()
	if err != nil {
		return nil, err
	}
	family, played := make([]sessionChat, len(sessions)), make([]*replay.Played, len(sessions))
	for i, m := range sessions {
		family[i], played[i] = sessionChat{&m.Session, library.SharedChat(snapshot, m)}, m.Played
	}
	whole := func() (*replay.Played, error) {
		return s.Library.Links.Store.Copy(c.Request().Context(), snapshot.Link.Token)
	}
	r, err := s.guestRequest(c, "/s/"+snapshot.Link.Token, family, snapshot.Link, whole)
	if err != nil {
		return nil, err
	}
	r.page.Markdown = views.URL(c.Request().Context(), "/s/"+snapshot.Link.Token+".md")
	if s.needsMember(&snapshot.Link) {
		r.page.Library = views.URL(c.Request().Context(), "/team")
		r.page.Author, err = snapshot.Author()
		return r, err
	}
	if snapshot.Link.Restricted() {
		return r, nil
	}
	r.fillFrame = func(frame *views.Frame) error {
		// This is all that offers a link to a chat app.
		frame.ChatPreview = views.ChatPreview(played)
		return nil
	}
	return r, nil
}

// sessionChat is a snapshot's session or one of its subagents.
type sessionChat struct {
	session *replay.Session
	chat    library.Chat
}

func (m sessionChat) slug() string { return share.Slug(m.session.ID) }

// snapshotReader returns a snapshot with all its events, for a download.
type snapshotReader func() (*replay.Played, error)

// guestRequest reads a snapshot, whose family starts with its session. Nothing in it leads to any other.
func (s *Server) guestRequest(
	c echo.Context, path string, family []sessionChat, link share.Link, whole snapshotReader,
) (*sessionRequest, error) {
	base := views.URL(c.Request().Context(), path)
	var subagents []views.Subagent
	for _, m := range family[1:] {
		if m.session.AllTurns > 0 {
			subagents = append(subagents, views.Subagent{Session: m.session, Base: base + "/agents/" + m.slug()})
		}
	}
	m, own, exported := family[0], base, whole
	if slug := c.Param("agent"); slug != "" {
		i := slices.IndexFunc(family[1:], func(m sessionChat) bool { return m.slug() == slug })
		if i < 0 {
			return nil, db.ErrNotFound
		}
		m, own = family[1+i], base+"/agents/"+slug
		exported = func() (*replay.Played, error) {
			played, err := whole()
			if err != nil || i >= len(played.Subagents) {
				return nil, cmp.Or(err, db.ErrNotFound)
			}
			return played.Subagents[i], nil
		}
	}
	r := s.newSessionRequest(c, m.chat, views.Entry{Session: m.session, Cost: s.Prices.Cost(m.session.Usage)}, own)
	r.page.Guest, r.page.Follows, r.page.Revision = true, link.Follow, link.Edition
	// Each snapshot is redacted afresh.
	r.page.Edition, r.renderer.Following = link.Edition, isLive(link, r.renderer.Clock.Time)
	r.exported = func(string) (*replay.Played, error) { return exported() }
	r.exportNote = views.ExportNote(link.Content, link.Turns, true)
	r.page.Note, r.page.Expires = views.ShareNote(link.Content, link.Turns, link.Follow), link.Expires
	if m.session.AllTurns == 0 {
		r.page.Note += " · its turns have been withdrawn"
	}
	if own == base {
		r.page.Subagents = len(subagents)
	} else {
		r.page.Parent = &views.Link{Text: views.Title(family[0].session), URL: startURL(base, m.session)}
	}
	r.subagents = func() ([]views.Subagent, error) { return subagents, nil }
	r.ownSubagents = func() (found []editor, _ error) {
		for _, m := range family[1:] {
			if own == base {
				found = append(found, editor{m, base + "/agents/" + m.slug(), link.Edition})
			}
		}
		return found, nil
	}
	r.fillFrame = func(*views.Frame) error { return nil }
	return r, nil
}
