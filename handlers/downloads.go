package handlers

import (
	"context"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"
)

const downloadsPerLink = 16

// downloads limits the readers' downloads of each link by itself, so that no link waits for another.
type downloads struct {
	mutex  sync.Mutex
	byLink map[string]*linkDownloads
}

type linkDownloads struct {
	token   string
	readers int
	// writing admits one at a time, so that one link cannot take every core.
	writing chan struct{}
}

func (d *downloads) join(token string) (*linkDownloads, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.byLink == nil {
		d.byLink = map[string]*linkDownloads{}
	}
	link := d.byLink[token]
	if link == nil {
		link = &linkDownloads{token: token, writing: make(chan struct{}, 1)}
		d.byLink[token] = link
	}
	if link.readers == downloadsPerLink {
		return nil, echo.NewHTTPError(http.StatusServiceUnavailable, "Too many downloads of this link are under way. Try again in a minute.")
	}
	link.readers++
	return link, nil
}

func (d *downloads) leave(link *linkDownloads) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if link.readers--; link.readers == 0 {
		delete(d.byLink, link.token)
	}
}

func (l *linkDownloads) writeInTurn(ctx context.Context, write func() error) error {
	select {
	case l.writing <- struct{}{}:
		defer func() { <-l.writing }()
		return write()
	case <-ctx.Done():
		return ctx.Err()
	}
}
