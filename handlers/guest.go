package handlers

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

const (
	missBurst     = 30
	missEvery     = 2 * time.Second
	cachedPages   = 256
	maxCachedPage = 128 << 10
)

// guests is what is remembered about the readers of links.
type guests struct {
	once   sync.Once
	misses *lru.Cache[string, *rate.Limiter]
	// guesses limits wrong passwords for each link and client.
	guesses  *lru.Cache[string, *rate.Limiter]
	guessing sync.Mutex
	pages    *lru.Cache[pageKey, packed]
}

// pageKey holds all that a share's page depends on.
type pageKey struct {
	address                string
	edition, expires       int64
	density                replay.Density
	day                    string
	fragment, follow, live bool
}

func (g *guests) init() {
	g.once.Do(func() {
		g.misses, _ = lru.New[string, *rate.Limiter](4096)
		g.guesses, _ = lru.New[string, *rate.Limiter](1 << 16)
		g.pages, _ = lru.New[pageKey, packed](cachedPages)
	})
}

// mayMiss limits only misses. A tunnel gives all its readers one address, and
// one of them must not be able to lock the rest out.
func (g *guests) mayMiss(address string) bool {
	g.init()
	limiter, known := g.misses.Get(address)
	if !known {
		limiter = rate.NewLimiter(rate.Every(missEvery), missBurst)
		g.misses.Add(address, limiter)
	}
	return limiter.Allow()
}

// inShare serves a part of a link's snapshot. The link is checked on every request.
func (s *Server) inShare(serve part) echo.HandlerFunc {
	s.guests.init()
	return func(c echo.Context) error {
		ctx, now := c.Request().Context(), s.clock(c)
		key := pageKey{address: c.Request().URL.RequestURI(), density: density(c), fragment: isFragment(c)}
		key.day = now.Format("2006-01-02 -07:00")
		token, serve := c.Param("token"), serve
		if plain, asMarkdown := strings.CutSuffix(token, ".md"); asMarkdown && c.Path() == "/s/:token" {
			token, serve = plain, sendMarkdown
		}
		var answer reply
		err := s.Library.Links.Store.ReadLink(ctx, token, func(snapshot *share.Snapshot) error {
			link := snapshot.Link
			if err := s.admit(c, snapshot, c.Request().Header.Get(share.PasswordHeader)); err != nil {
				return err
			}
			if c.Path() == "/s/:token" && c.Request().Method == http.MethodGet {
				s.Library.Links.CountView(link.Token)
			}
			key.edition, key.expires, key.follow, key.live = link.Edition, link.Expires, link.Follow, isLive(link, now.Time)
			if page, cached := s.guests.pages.Get(key); cached {
				answer.send = func() error { return page.send(c) }
				return nil
			}
			r, err := s.shareRequest(c, snapshot)
			if err == nil {
				answer, err = serve(r)
			}
			return err
		})
		if err != nil {
			return err
		}
		if answer.component == nil {
			return answer.deliver(c)
		}
		var body bytes.Buffer
		if err := answer.component.Render(ctx, &body); err != nil {
			return err
		}
		page := pack(echo.MIMETextHTMLCharsetUTF8, body.Bytes(), gzip.DefaultCompression)
		if len(page.gzipped)+len(key.address) <= maxCachedPage {
			s.guests.pages.Add(key, page)
		}
		return page.send(c)
	}
}

// isLive says whether a link has lately followed its session. One whose owner's machine went to sleep is not live for ever.
func isLive(link share.Link, now time.Time) bool {
	return link.Follow && now.Sub(time.UnixMilli(link.Updated)) < replay.LiveFor
}

func (s *Server) shareRequest(c echo.Context, snapshot *share.Snapshot) (*sessionRequest, error) {
	members, err := snapshot.Members()
	if err != nil {
		return nil, err
	}
	family, played := make([]member, len(members)), make([]*replay.Played, len(members))
	for i, m := range members {
		family[i], played[i] = member{&m.Session, library.SharedChat(snapshot, m)}, m.Played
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

// member is a snapshot's session or one of its subagents.
type member struct {
	session *replay.Session
	chat    library.Chat
}

func (m member) slug() string { return share.Slug(m.session.ID) }

// snapshotReader returns a snapshot with all its events, for a download.
type snapshotReader func() (*replay.Played, error)

// guestRequest reads a snapshot, whose first member is its session. Nothing in it leads to any other.
func (s *Server) guestRequest(c echo.Context, path string, family []member, link share.Link, whole snapshotReader) (*sessionRequest, error) {
	base := views.URL(c.Request().Context(), path)
	var subagents []views.Subagent
	for _, m := range family[1:] {
		if m.session.AllTurns > 0 {
			subagents = append(subagents, views.Subagent{Session: m.session, Base: base + "/agents/" + m.slug()})
		}
	}
	m, own, exported := family[0], base, whole
	if slug := c.Param("agent"); slug != "" {
		i := slices.IndexFunc(family[1:], func(m member) bool { return m.slug() == slug })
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
