package handlers

import (
	"bytes"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/views"
)

const (
	missBurst       = 30
	missEvery       = 2 * time.Second
	cachedPages     = 256
	maxCachedPage   = 128 << 10
	exportsAtOnce   = 2
	exportQueueWait = 20 * time.Second
)

// guests is what is remembered about the readers of links.
type guests struct {
	once    sync.Once
	misses  *lru.Cache[string, *rate.Limiter]
	pages   *lru.Cache[pageKey, packed]
	exports chan struct{}
}

// pageKey holds all that a share's page depends on.
type pageKey struct {
	address          string
	updated, expires int64
	density          replay.Density
	day              string
	fragment         bool
}

func (g *guests) init() {
	g.once.Do(func() {
		g.misses, _ = lru.New[string, *rate.Limiter](4096)
		g.pages, _ = lru.New[pageKey, packed](cachedPages)
		g.exports = make(chan struct{}, exportsAtOnce)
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
		// Each download holds a whole session in memory.
		if strings.HasSuffix(c.Path(), "/export") {
			select {
			case s.guests.exports <- struct{}{}:
				defer func() { <-s.guests.exports }()
			case <-time.After(exportQueueWait):
				return echo.NewHTTPError(http.StatusServiceUnavailable, "Too many downloads are under way. Try again in a minute.")
			}
		}
		ctx, now := c.Request().Context(), s.clock(c)
		key := pageKey{address: c.Request().URL.RequestURI(), density: density(c), day: now.Format("2006-01-02 -07:00"), fragment: isFragment(c)}
		answer, err := store.Get(ctx, s.Sharing.Shares, func(view *store.View) (reply, error) {
			link, err := view.Link(c.Param("token"))
			if err == nil && (link.Expired(now.Time) || link.Server != "") {
				err = store.ErrNotFound
			}
			if err != nil {
				return reply{}, err
			}
			if c.Path() == "/s/:token" && c.Request().Method == http.MethodGet {
				s.Sharing.CountView(link.Token)
			}
			key.updated, key.expires = link.Updated, link.Expires
			if page, cached := s.guests.pages.Get(key); cached {
				return reply{send: func() error { return page.send(c) }}, nil
			}
			v, err := s.shareVisit(c, view, link)
			if err != nil {
				return reply{}, err
			}
			return serve(v)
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

func (s *Server) shareVisit(c echo.Context, view *store.View, link store.Link) (*visit, error) {
	top, err := view.Snapshot(link)
	if err != nil {
		return nil, err
	}
	subagents, err := view.Subagents(top)
	family := []member{{&top.Session, storedBook{view, top}, top.Revision}}
	for _, subagent := range subagents {
		if subagent.Path == top.Path {
			family = append(family, member{&subagent.Session, storedBook{view, subagent}, subagent.Revision})
		}
	}
	if err != nil {
		return nil, err
	}
	return s.guestVisit(c, "/s/"+link.Token, family, link)
}

// member is a snapshot's session or one of its subagents.
type member struct {
	session  *replay.Session
	book     book
	revision int64
}

func (m member) slug() string { return strconv.FormatUint(replay.KeyOf(m.session.ID), 36) }

// guestVisit reads a snapshot, whose first member is its session. Nothing in it leads to any other.
func (s *Server) guestVisit(c echo.Context, path string, family []member, link store.Link) (*visit, error) {
	base := views.URL(c.Request().Context(), path)
	var subagents []views.Subagent
	for _, m := range family[1:] {
		if m.session.AllTurns > 0 {
			subagents = append(subagents, views.Subagent{Session: m.session, Base: base + "/agents/" + m.slug()})
		}
	}
	m, own := family[0], base
	if slug := c.Param("agent"); slug != "" {
		i := slices.IndexFunc(family[1:], func(m member) bool { return m.slug() == slug })
		if i < 0 {
			return nil, store.ErrNotFound
		}
		m, own = family[1+i], base+"/agents/"+slug
	}
	v := s.newVisit(c, m.book, views.Entry{Session: m.session, Cost: s.Prices.Cost(m.session.Usage)}, own)
	v.page.Guest, v.page.Follows, v.page.Revision = true, link.Follow, m.revision
	// Each snapshot is redacted afresh.
	v.page.Edition = m.revision
	v.page.Note = views.ShareNote(link.Content, link.Turns, link.Follow, link.Expires, v.renderer.Clock)
	if own == base {
		v.page.Subagents = len(subagents)
	} else {
		v.page.Parent = &views.Link{Text: views.Title(family[0].session), URL: base}
	}
	v.subagents = func() ([]views.Subagent, error) { return subagents, nil }
	v.dress = func(*views.Frame) error { return nil }
	return v, nil
}
