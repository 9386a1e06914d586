package handlers

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"turnfold/replay"
	"turnfold/store/share"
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
