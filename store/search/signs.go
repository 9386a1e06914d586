package search

import (
	"cmp"
	"slices"

	"turnfold/store/search/words"
)

const (
	// mostNear is how many of the best places are asked whether the query's words follow one another in them.
	mostNear   = 200
	inRowBonus = 0.5
)

// placeTerms works out which terms each place may hold as typed, and how good a match it is.
func (r *ranking) placeTerms() error {
	if slices.ContainsFunc(r.terms, (*term).isWordless) {
		for text, at := range r.view.texts {
			if at.chunk != 0 {
				r.placeAt(text)
			}
		}
	}
	var signed termSet
	for _, t := range r.terms {
		if len(t.Signs)+len(t.LikelySigns) > 0 {
			signed |= t.bit
		}
	}
	var chunks []*place
	for _, c := range r.candidates {
		for _, p := range c.places {
			r.weigh(p)
			c.terms |= p.terms
		}
		// A loose match is one whichever terms it has.
		telling := signed & (r.quoted | r.barred)
		if r.holdsAll(c) {
			telling = signed
		}
		for _, p := range c.places {
			if p.inDoubt = p.terms&telling != 0; p.chunk != 0 && r.sentence != nil {
				chunks = append(chunks, p)
			}
		}
	}
	for _, p := range best(chunks, mostNear) {
		p.inDoubt = true
	}
	whole := r.sentence
	if whole == nil && len(r.terms) > 0 {
		whole = &r.terms[0].Term
	}
	for _, s := range r.view.segments {
		if err := r.siftSegment(s, whole); err != nil {
			return err
		}
	}
	return nil
}

// best picks so many places by their merit. It sorts only those that are better than some that it has seen.
func best(places []*place, count int) []*place {
	byMerit := func(a, b *place) int { return cmp.Or(cmp.Compare(b.merit, a.merit), cmp.Compare(b.chunk, a.chunk)) }
	var kept []*place
	var least *place
	for i, p := range places {
		if least == nil || byMerit(p, least) < 0 {
			kept = append(kept, p)
		}
		if len(kept) == 2*count || i == len(places)-1 {
			slices.SortFunc(kept, byMerit)
			kept = kept[:min(len(kept), count)]
			least = kept[len(kept)-1]
		}
	}
	return kept
}

// weigh goes by a place's words alone.
func (r *ranking) weigh(p *place) {
	for in, d := range p.documents {
		p.merit = max(p.merit, d.weight*classNearness[in]*p.share)
		for _, t := range r.terms {
			if d.mayHold(t) && (p.chunk != 0 || !t.isWordless()) {
				p.terms |= t.bit
			}
		}
	}
}

// siftSegment rules out the terms whose signs a place lacks, and raises its merit by how much of the whole query is in a row there.
func (r *ranking) siftSegment(s placedSegment, whole *words.Term) error {
	places := r.places[s.base : s.base+len(s.texts)]
	var doubted []int
	for position, p := range places {
		if p != nil && p.inDoubt {
			doubted = append(doubted, position)
		}
	}
	if len(doubted) == 0 {
		return nil
	}
	inRow := slices.Concat(whole.Signs, whole.LikelySigns)
	signs, rulesOut := slices.Clone(inRow), make([]termSet, len(inRow))
	for _, t := range r.terms {
		telling := t.Signs
		// A quote promises every match, so it cannot go by what is only likely.
		if t.bit&r.quoted == 0 {
			telling = slices.Concat(telling, t.LikelySigns)
		}
		for _, sign := range telling {
			at := slices.Index(signs, sign)
			if at < 0 {
				at, signs, rulesOut = len(signs), append(signs, sign), append(rulesOut, 0)
			}
			rulesOut[at] |= t.bit
		}
	}
	held := make([]int, len(places))
	err := r.view.testSigns(s, signs, doubted, func(sign, position int, mayHold bool) {
		if !mayHold {
			places[position].terms &^= rulesOut[sign]
		} else if sign < len(inRow) {
			held[position]++
		}
	})
	for _, position := range doubted {
		if p := places[position]; p.chunk != 0 {
			p.merit *= 1 + inRowBonus*float64(held[position])/float64(max(len(inRow), 1))
		}
	}
	return err
}

// testSigns says of each sign, by its index, whether a segment's texts at some positions may hold it.
func (v *indexView) testSigns(s placedSegment, signs []uint64, positions []int, visit func(sign, position int, mayHold bool)) error {
	var ids []int64
	for _, sign := range signs {
		for _, position := range positions {
			if id := blockID(s.id, s.Signs.Block(sign, position)); len(ids) == 0 || id != ids[len(ids)-1] {
				ids = append(ids, id)
			}
		}
	}
	defer clear(v.blocks)
	if err := v.fetch(ids); err != nil {
		return err
	}
	var block []byte
	current := -1
	for i, sign := range signs {
		for _, position := range positions {
			if number := s.Signs.Block(sign, position); number != current {
				current, block = number, v.blocks[blockID(s.id, number)]
			}
			visit(i, position, s.Signs.MayHold(block, sign, position))
		}
	}
	return nil
}
