package search

import (
	"cmp"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/chunk"
	"turnfold/store/db"
	"turnfold/store/search/query"
	"turnfold/store/search/words"
)

// reader checks candidates against their text.
type reader struct {
	*plan
	tx   *store.Tx
	text words.Text
	// passages has those of the places that were read for the candidate at hand.
	passages map[*place][]passage
	versions map[*place]int64
	misses   int
	// thorough asks exactly which terms each candidate holds, however far apart and whatever it costs.
	thorough bool
}

func newReader(t *store.Tx, p *plan) *reader {
	return &reader{plan: p, tx: t, passages: map[*place][]passage{}, versions: map[*place]int64{}}
}

// passagesAt gives those that are searched. A place that has gone since it was indexed has none.
func (r *reader) passagesAt(p *place) ([]passage, error) {
	if passages, known := r.passages[p]; known {
		return passages, nil
	}
	var passages []passage
	if p.chunk == 0 {
		session, err := r.tx.ByKey(p.session)
		if err != nil || !r.Searches(query.Title) {
			return nil, db.IgnoreNotFound(err)
		}
		passages = []passage{{class: titled, kind: replay.About, text: session.Title}}
	} else {
		err := r.tx.EachChunk(p.chunk, p.chunk, func(_, version int64, events chunk.Chunk) {
			r.versions[p] = version
			for _, each := range new(passageReader).read(events) {
				if r.Searches(each.field()) {
					passages = each.appendJoined(passages)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	r.passages[p] = passages
	return passages, nil
}

// confirm settles which terms a candidate holds as typed, and says whether it is still a match.
func (r *reader) confirm(c *candidate) (bool, error) {
	clear(r.passages)
	clear(r.versions)
	slices.SortFunc(c.places, func(a, b *place) int { return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(a.chunk, b.chunk)) })
	unsure := r.unsure()
	for _, t := range r.terms {
		// A term decides whether the candidate is listed at all, unless its words would still make it a loose match.
		decides := t.bit&(r.quoted|r.barred) != 0 || c.covered == 0
		if t.bit&unsure&c.terms == 0 || !decides && !r.holdsAll(c) {
			continue
		}
		held, err := r.anyPassage(c, t.bit, decides, func(p *place, each passage) bool { return r.passageHolds(p, each, t) })
		if err != nil || held && t.bit&r.barred != 0 || !held && t.bit&r.quoted != 0 {
			return false, err
		}
		if !held {
			c.terms &^= t.bit
		}
	}
	if !r.mayBeExact(c) || c.nearness == together || r.thorough {
		return true, nil
	}
	near, err := r.anyPassage(c, r.wanted, false, func(_ *place, each passage) bool { return r.holdsTogether(each.text) })
	if !near {
		c.nearness = apart
	}
	return true, err
}

const (
	nearBytes = 400
	// mostMisses bounds the chunks that one search reads in vain to tell exact matches from loose ones.
	// The likeliest are read first, and a match that is passed over is still listed.
	mostMisses = 40
)

func (r *reader) holdsTogether(text string) bool {
	r.text.Reset(text)
	var wanted []words.Term
	for _, t := range r.terms {
		if t.bit&r.wanted != 0 {
			wanted = append(wanted, t.Term)
		}
	}
	return r.text.HoldsWithin(nearBytes, wanted)
}

// anyPassage reads the places that may hold some terms, the likeliest first, until a passage passes a test.
func (r *reader) anyPassage(c *candidate, terms termSet, decides bool, passes func(*place, passage) bool) (bool, error) {
	for _, p := range c.places {
		if p.terms&terms != terms {
			continue
		}
		if r.misses >= mostMisses && !decides && !r.thorough {
			break
		}
		passages, err := r.passagesAt(p)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(passages, func(each passage) bool { return passes(p, each) }) {
			return true, nil
		}
		// A giant session has thousands.
		if r.misses++; len(r.passages) > mostMisses {
			delete(r.passages, p)
		}
	}
	return false, nil
}

func (r *reader) passageHolds(p *place, each passage, t *term) bool {
	if !p.documents[each.class].mayHold(t) {
		return false
	}
	if r.text.Reset(each.text); len(r.text.Find(t.Term, 1)) > 0 {
		return true
	}
	if !each.isMarkdown || !r.text.HasWordsOf(t.Term) {
		return false
	}
	r.text.Reset(words.Unmarked(each.text))
	return len(r.text.Find(t.Term, 1)) > 0
}
