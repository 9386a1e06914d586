package handlers

import (
	"strings"

	"github.com/a-h/templ"

	"turnfold/store/library"
	"turnfold/views"
)

const hitsInLink = 50

// findInLink looks through the session that the reader has open, and then through its subagents.
func findInLink(r *sessionRequest) (reply, error) {
	found := views.Found{Query: strings.TrimSpace(r.QueryParam("q"))}
	subagents, err := r.ownSubagents()
	if err != nil {
		return reply{}, err
	}
	if sharing := r.page.Sharing; sharing != nil {
		if snippet := library.FindInText(sharing.Note, found.Query); snippet != nil {
			found.Hits = append(found.Hits, views.FoundHit{URL: r.renderer.URL("") + "#sharer", Where: "note", Snippet: snippet})
		}
	}
	own := editor{sessionChat: sessionChat{r.page.Session, r.chat}, base: r.renderer.Base}
	for i, in := range append([]editor{own}, subagents...) {
		occurrences, err := library.FindIn(r.Request().Context(), in.chat, found.Query, hitsInLink+1-len(found.Hits))
		if err != nil {
			return reply{}, err
		}
		pages := views.Renderer{Base: in.base}
		for _, at := range occurrences {
			address := pages.Permalink(views.PlaceHolding(at.Turn, at.Seq), "q", found.Query)
			found.Hits = append(found.Hits, views.FoundHit{URL: address, Where: views.StepWhere(at.Turn, i > 0), Snippet: at.Snippet})
		}
	}
	found.Hits, found.More = found.Hits[:min(len(found.Hits), hitsInLink)], len(found.Hits) > hitsInLink
	if isFragment(r) {
		return reply{component: found.List()}, nil
	}
	return r.fragment(templ.Join(r.renderer.FindBox(found.Query), found.List()), nil)
}
