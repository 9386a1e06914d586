package search

import (
	"slices"

	"turnfold/store/search/segment"
)

// mayHold lists the view's texts that have a term's words in one document, and its signs.
func (v *indexView) mayHold(t *term, p *plan, found []postings) (texts []int, err error) {
	having := make(documentSet, v.setLength())
	for i := range having {
		having[i] = ^uint64(0)
	}
	for i, w := range p.words {
		if t.whole&w.bit != 0 {
			having.keep(found[i][asWhole])
		} else if t.started&w.bit != 0 {
			having.keep(found[i][asStart])
		}
	}
	positions := make([][]int, len(v.segments))
	at := 0
	for text := range having.all {
		for at < len(v.segments) && text >= v.segments[at].base+len(v.segments[at].texts) {
			at++
		}
		if at < len(v.segments) {
			positions[at] = append(positions[at], text-v.segments[at].base)
		}
	}
	for i, s := range v.segments {
		left := slices.Compact(positions[i])
		// Most are gone after one sign, so the blocks of the others are seldom read.
		for sign := range slices.Chunk(t.Signs, 2) {
			if left, err = v.withSigns(s, sign, left); err != nil {
				return nil, err
			}
		}
		for _, position := range left {
			texts = append(texts, s.base+position)
		}
	}
	return texts, nil
}

func (v *indexView) withSigns(s placedSegment, signs []uint64, positions []int) ([]int, error) {
	var lacks [segment.MostTexts]bool
	err := v.testSigns(s, signs, positions, func(_, position int, mayHold bool) { lacks[position] = lacks[position] || !mayHold })
	return slices.DeleteFunc(positions, func(position int) bool { return lacks[position] }), err
}

// narrowToQuoted leaves out the chats that cannot hold a quoted phrase, whose words alone may be in nearly all.
func (r *ranking) narrowToQuoted(found []postings) error {
	for _, t := range r.terms {
		if t.bit&r.quoted == 0 || len(t.Signs) == 0 {
			continue
		}
		texts, err := r.view.mayHold(t, r.plan, found)
		if err != nil {
			return err
		}
		holders := make([]bool, len(r.catalogue.sessions))
		for _, text := range texts {
			if top := r.chatOf(text); top != nil {
				holders[top.slot] = true
			}
		}
		r.holders = holders
	}
	return nil
}

// chatOf returns the chat that a text's hits count for, or nil if they do not count.
func (r *ranking) chatOf(text int) *catalogued {
	session := r.view.texts[text].session
	if session == nil {
		return nil
	}
	top := r.scope.chatOf(r.catalogue, session)
	if top == nil || r.holders != nil && !r.holders[top.slot] {
		return nil
	}
	return top
}
