package search

import (
	"cmp"
	"math"
	"slices"

	"turnfold/store"
	"turnfold/store/search/query"
)

// A session's score is BM25 over the classes of its text, plus the weight of the words in its best document.
const (
	saturation = 1.2
	// lengthEffect is how far a long session's mentions are discounted.
	lengthEffect = 0.75
	// subagentShare discounts what a subagent was told and said, since the user saw neither.
	subagentShare = 0.5
	// leastCovered is how much of the query a loose match must hold, beside the one that holds most.
	leastCovered = 0.55
)

var (
	classWeight = [...]float64{titled: 5, asked: 3, edited: 2, said: 1.5, worked: 0.5}
	// classNearness says how much it means that words share a document. A chunk of tool output holds many by chance.
	classNearness = [...]float64{titled: 1, asked: 1, edited: 0.8, said: 0.8, worked: 0.5}
)

// candidate is a chat that the index says may match, with its subagents.
type candidate struct {
	key, updated int64
	// length is its size beside the usual one, as BM25 counts it.
	length float64
	places []*place
	// found has the words that it holds in any way, and terms those that it may hold as typed.
	found    wordSet
	terms    termSet
	nearness nearness
	// covered is the weight of the words found.
	covered, relevance, score float64

	// These are of the word that is being added.
	mentions, bestWorth float64
}

// place is a chunk, or a session's title.
type place struct {
	// chunk is 0 for a title.
	chunk, session int64
	of             *candidate
	share          float64
	documents      [titled + 1]document
	// terms are those that it may hold as typed.
	terms termSet
	merit float64
	// inDoubt says that its signs are worth reading.
	inDoubt bool
}

type document struct {
	// started includes whole, and found includes both.
	whole, started, found wordSet
	weight                float64
}

// ranking scores the sessions for one query from the index alone.
type ranking struct {
	*plan
	catalogue *catalogue
	scope     scope
	view      *indexView
	// places goes by the view's texts, and candidateAt by the catalogue's slots.
	places      []*place
	candidateAt []*candidate
	candidates  []*candidate
	spare       []place
	// holders, unless it is nil, has by their slots the only chats that may hold every quoted phrase.
	holders []bool
}

// rank lists the candidates, best first.
func (ix *Index) rank(t *store.Tx, p *plan, in scope) ([]*candidate, error) {
	v, err := ix.catalogue.view(t)
	if err != nil {
		return nil, err
	}
	found := make([]postings, len(p.words))
	for i, w := range p.words {
		if found[i], err = w.lookUp(v, len(p.words) == 1); err != nil {
			return nil, err
		}
		clear(v.blocks)
	}
	ix.catalogue.Lock()
	defer ix.catalogue.Unlock()
	if err := ix.catalogue.catchUp(t); err != nil {
		return nil, err
	}
	r := ranking{plan: p, catalogue: &ix.catalogue, scope: in, view: v}
	r.places, r.candidateAt = make([]*place, len(v.texts)), make([]*candidate, len(ix.catalogue.sessions))
	if err := r.narrowToQuoted(found); err != nil {
		return nil, err
	}
	for i, w := range p.words {
		r.add(w, found[i])
	}
	if p.wanted == 0 {
		// With no term to find, every chat matches.
		for _, session := range ix.catalogue.sessions {
			if top := in.chatOf(r.catalogue, session); top != nil {
				r.candidateFor(top)
			}
		}
	}
	if err := r.placeTerms(); err != nil {
		return nil, err
	}
	return r.ordered(), nil
}

// placeAt finds or makes the place of one of the view's texts. It is nil if its hits do not count.
func (r *ranking) placeAt(text int) *place {
	if p := r.places[text]; p != nil {
		return p
	}
	at, top := r.view.texts[text], r.chatOf(text)
	if top == nil {
		return nil
	}
	// A common word makes thousands, so they are made in batches.
	if len(r.spare) == 0 {
		r.spare = make([]place, 128)
	}
	p := &r.spare[0]
	r.places[text], r.spare = p, r.spare[1:]
	p.chunk, p.session, p.of, p.share = at.chunk, at.session.Key, r.candidateFor(top), 1
	if p.of.places = append(p.of.places, p); top != at.session {
		p.share = subagentShare
	}
	return p
}

func (r *ranking) candidateFor(top *catalogued) *candidate {
	c := r.candidateAt[top.slot]
	if c == nil {
		usual := max(r.catalogue.size/r.catalogue.chats, 1)
		c = &candidate{key: top.Key, updated: top.Updated, length: 1 - lengthEffect + lengthEffect*top.familySize/usual}
		r.candidateAt[top.slot], r.candidates = c, append(r.candidates, c)
	}
	return c
}

// add scores one word.
func (r *ranking) add(w *word, found postings) {
	type mention struct {
		*document
		worth float64
	}
	mentions := make([]mention, 0, max(found[asWhole].count(), found[asStart].count()))
	var holders []*candidate
	searched := r.searchedClasses()
	for likeness := range likenesses {
		for text, in := range found[likeness].all {
			if !searched[in] {
				continue
			}
			p := r.placeAt(text)
			if p == nil {
				continue
			}
			d, c := &p.documents[in], p.of
			if !d.note(w, likeness) {
				continue
			}
			if c.found&w.bit == 0 {
				c.found, c.mentions, c.bestWorth, holders = c.found|w.bit, 0, worth[likeness], append(holders, c)
			}
			c.mentions += worth[likeness] * p.share * classWeight[in] / c.lengthFor(p, in)
			mentions = append(mentions, mention{d, worth[likeness]})
		}
	}
	w.weight = w.share * r.rarity(holders)
	for _, c := range holders {
		c.covered += w.weight
		c.relevance += w.weight * c.bestWorth * c.mentions * (saturation + 1) / (c.mentions + saturation)
	}
	for _, m := range mentions {
		m.weight += w.weight * m.worth
	}
}

func (r *ranking) searchedClasses() (searched [titled + 1]bool) {
	for in := range classes {
		searched[in] = r.covers(in)
	}
	searched[titled] = r.Searches(query.Title)
	return searched
}

// note records a word in a document, and says whether it is new there.
func (d *document) note(w *word, how likeness) bool {
	if how == asWhole {
		d.whole |= w.bit
	}
	if how == asWhole || how == asStart {
		d.started |= w.bit
	}
	isNew := d.found&w.bit == 0
	d.found |= w.bit
	return isNew
}

func (d *document) mayHold(t *term) bool {
	return d.whole&t.whole == t.whole && d.started&t.started == t.started
}

// lengthFor is what a mention is divided by. A chat has one title, however long it is.
func (c *candidate) lengthFor(p *place, in class) float64 {
	if in == titled && p.session == c.key {
		return 1
	}
	return c.length
}

// rarity is BM25's inverse document frequency. A word that no session has weighs nothing.
func (r *ranking) rarity(holders []*candidate) float64 {
	if len(holders) == 0 {
		return 0
	}
	held := 0.0
	for _, c := range holders {
		held += c.bestWorth
	}
	return math.Log(1 + (max(r.catalogue.chats-held, 0)+0.5)/(held+0.5))
}

// ordered drops the candidates that cannot match or hold too little of the query.
func (r *ranking) ordered() []*candidate {
	var kept []*candidate
	mostCovered, surelyBarred := 0.0, r.barred&^r.unsure()
	for _, c := range r.candidates {
		best := 0.0
		c.terms = 0
		for _, p := range c.places {
			c.terms, best = c.terms|p.terms, max(best, p.merit)
		}
		if c.score = c.relevance + best; c.terms&r.quoted == r.quoted && c.terms&surelyBarred == 0 {
			if kept, mostCovered = append(kept, c), max(mostCovered, c.covered); r.holdsAll(c) {
				c.nearness = r.nearnessIn(c)
			}
		}
	}
	kept = slices.DeleteFunc(kept, func(c *candidate) bool {
		return !r.holdsAll(c) && (c.covered == 0 || c.covered < leastCovered*mostCovered)
	})
	slices.SortFunc(kept, byScore)
	return kept
}

func byScore(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.updated, a.updated), cmp.Compare(b.key, a.key))
}
