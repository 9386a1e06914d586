package handlers

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/library"
	"turnfold/store/share"
	"turnfold/views"
)

// A preview holds a session's turns and a temporary file, so few are kept, and not for long.
const (
	keptPreviews    = 4
	previewLifetime = 30 * time.Minute
)

// preview is a draft that the owner is looking at. Confirming shares exactly this.
type preview struct {
	id string
	*share.Draft
	// link is the one that the draft would update, or how a new one would look.
	link share.Link
	// choices are the form's fields that it was made from.
	choices views.ShareChoices
}

type previews struct {
	sync.Mutex
	kept []*preview
}

func (p *previews) add(draft *share.Draft, link share.Link, choices views.ShareChoices) *preview {
	added := &preview{rand.Text(), draft, link, choices}
	p.Lock()
	defer p.Unlock()
	p.kept = append(slices.Delete(p.kept, 0, max(len(p.kept)+1-keptPreviews, 0)), added)
	id := added.id
	time.AfterFunc(previewLifetime, func() { p.drop(id) })
	return added
}

func (p *previews) drop(id string) {
	p.Lock()
	defer p.Unlock()
	p.kept = slices.DeleteFunc(p.kept, func(kept *preview) bool { return kept.id == id })
}

func (p *previews) dropAll() {
	p.Lock()
	defer p.Unlock()
	p.kept = nil
}

// find returns a preview, or nil if it has lapsed.
func (p *previews) find(id string) *preview {
	p.Lock()
	defer p.Unlock()
	if i := slices.IndexFunc(p.kept, func(kept *preview) bool { return kept.id == id }); i >= 0 {
		return p.kept[i]
	}
	return nil
}

// inPreview serves a part of a draft, as its reader would get it.
func (s *Server) inPreview(serve part) echo.HandlerFunc {
	return func(c echo.Context) error {
		p := s.previews.find(c.Param("preview"))
		if p == nil {
			return echo.NewHTTPError(http.StatusGone, "This preview has lapsed. Press Refresh preview.")
		}
		var family []sessionChat
		for _, played := range p.Snapshot.Family() {
			family = append(family, sessionChat{&played.Session, library.PlayedChat(played)})
		}
		r, err := s.guestRequest(c, "/previews/"+p.id, family, p.link, func() (*replay.Played, error) { return p.Snapshot, nil })
		if err != nil {
			return err
		}
		r.page.Follows = false
		if p.choices.Format != "" {
			r.page.Note, r.page.Expires = r.exportNote, 0
		}
		answer, err := serve(r)
		if err != nil {
			return err
		}
		return answer.deliver(c)
	}
}
