package handlers

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"turnfold/store"
	"turnfold/store/share"
	"turnfold/views"
)

// Previews are whole sessions in memory, so few are kept, and not for long.
const (
	keptPreviews    = 4
	previewLifetime = 30 * time.Minute
)

// preview is a draft that the owner is looking at. Confirming shares exactly this.
type preview struct {
	id string
	*share.Draft
	// link is the one that the draft would update, or how a new one would look.
	link store.Link
	// choices are the form's fields that it was made from.
	choices views.ShareChoices
}

type previews struct {
	sync.Mutex
	kept []*preview
}

func (p *previews) add(draft *share.Draft, link store.Link, choices views.ShareChoices) *preview {
	added := &preview{rand.Text(), draft, link, choices}
	p.Lock()
	defer p.Unlock()
	p.kept = append(slices.Delete(p.kept, 0, max(len(p.kept)+1-keptPreviews, 0)), added)
	id := added.id
	time.AfterFunc(previewLifetime, func() { p.drop(id) })
	return added
}

// drop removes the preview with this id, or those of the session with it.
func (p *previews) drop(id string) {
	p.Lock()
	defer p.Unlock()
	p.kept = slices.DeleteFunc(p.kept, func(kept *preview) bool { return kept.id == id || kept.SessionID == id })
}

// find returns a preview, or nil if it has lapsed. One that is taken is found only once, so a double click makes one link.
func (p *previews) find(id string, take bool) *preview {
	p.Lock()
	defer p.Unlock()
	i := slices.IndexFunc(p.kept, func(kept *preview) bool { return kept.id == id })
	if i < 0 {
		return nil
	}
	found := p.kept[i]
	if take {
		p.kept = slices.Delete(p.kept, i, i+1)
	}
	return found
}

// inPreview serves a part of a draft, as its reader would get it.
func (s *Server) inPreview(serve part) echo.HandlerFunc {
	return func(c echo.Context) error {
		p := s.previews.find(c.Param("preview"), false)
		if p == nil {
			return echo.NewHTTPError(http.StatusGone, "This preview has lapsed. Press Refresh preview.")
		}
		family := []member{{session: &p.Played.Session, book: playedBook{p.Played, p.Snapshot}}}
		for i, subagent := range p.Played.Subagents {
			family = append(family, member{session: &subagent.Session, book: playedBook{subagent, p.Snapshot.Subagents[i]}})
		}
		v, err := s.guestVisit(c, "/previews/"+p.id, family, p.link)
		if err != nil {
			return err
		}
		v.page.Follows = false
		answer, err := serve(v)
		if err != nil {
			return err
		}
		return answer.deliver(c)
	}
}
