package redact

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// These are the positions of the one subject for all home folders, the one for all dense stretches,
// and the one for all text that is hidden unsearched.
const (
	homeSubject = iota
	denseSubject
	restSubject
)

// subject is a secret, a word to hide or the home folders.
type subject struct {
	text  string
	kind  kind
	shown bool
	// reach is the furthest that any of its hits has.
	reach reach
	// multiline says that its lines count as one place.
	multiline bool
}

// span is a stretch of text that holds a subject.
type span struct {
	start, end int
	subject    int32
	// continues marks the rest of a secret that a line break split.
	continues bool
	// spelt says that the stretch is letter for letter one of the secrets that are hidden everywhere.
	spelt bool
}

// hider knows all that is to be hidden in a session.
type hider struct {
	subjects []subject
	// found holds the secrets that each source gave away by itself, under its key.
	found map[uint64][]span
	// known are hidden wherever they stand, and values only where they stand as one.
	known, values *knownSecrets
	words         *wordMatcher
	homes         *homes
	// showsAny says that the owner chose to show something.
	showsAny bool
}

func newHider(o Options) *hider {
	h := &hider{found: map[uint64][]span{}, homes: newHomes(o.Home), words: &wordMatcher{}}
	h.subjects = []subject{
		homeSubject:  {kind: homeKind, text: homeMark},
		denseSubject: {kind: denseKind, text: secretMark},
		restSubject:  {kind: restKind, text: secretMark},
	}
	for _, word := range o.Hide {
		word = strings.TrimSpace(word)
		if word != "" && !slices.ContainsFunc(h.subjects[restSubject+1:], func(s subject) bool { return s.text == word }) {
			h.words.add(word, int32(len(h.subjects)))
			h.subjects = append(h.subjects, subject{kind: wordKind, text: word})
		}
	}
	h.showsAny = len(o.Show) > 0
	return h
}

// spansIn lists the subjects in a text, by their starts.
func (h *hider) spansIn(ctx context.Context, f field) []span {
	src := f.source()
	found := h.found[src.key()]
	settled := found
	if h.showsAny {
		settled = h.merged(found, false)
	}
	isEncoded := hasEncodingOutside(src.text, settled)
	short, spans := h.abridged(ctx, src.text, slices.Clip(found))
	if len(short.escapes) > 0 {
		settled = short.mapForth(settled)
	}
	spans = short.mapBack(h.matchesInAnyForm(ctx, spans, short.text, settled, f.command, isEncoded), len(spans))
	mergeTail(spans, len(found), func(a, b span) int { return a.start - b.start })
	return spans
}

// matchesInAnyForm looks at a text as it is, as it would print, and URL-decoded.
func (h *hider) matchesInAnyForm(ctx context.Context, spans []span, text string, settled []span, isCommand, isEncoded bool) []span {
	spans = h.matches(ctx, spans, text, settled, isCommand)
	printed := plainOf(text)
	if len(printed.escapes) > 0 {
		settled = h.settledIn(printed, settled)
		spans = printed.mapBack(h.matches(ctx, spans, printed.text, settled, isCommand), len(spans))
	}
	if isEncoded {
		if decoded := new(decoder).percentDecoded(printed.text); len(decoded.escapes) > 0 {
			more := h.matches(ctx, spans, decoded.text, h.settledIn(decoded, settled), isCommand)
			spans = printed.mapBack(decoded.mapBack(more, len(spans)), len(spans))
		}
	}
	return spans
}

// settledIn moves spans to a decoded form of their text, where one may spell a secret that it did not before.
func (h *hider) settledIn(decoded plain, spans []span) []span {
	spans = decoded.mapForth(spans)
	for i, s := range spans {
		if subject := &h.subjects[s.subject]; !s.spelt && subject.reach == everywhere && !subject.multiline {
			spans[i].spelt = subject.text == decoded.text[s.start:s.end]
		}
	}
	return spans
}

func (h *hider) matches(ctx context.Context, spans []span, text string, settled []span, isCommand bool) []span {
	spans = h.known.match(cancelCheckOf(ctx), spans, text, settled)
	for _, s := range h.values.match(cancelCheckOf(ctx), nil, text, settled) {
		if s.subject == restSubject || standsAsValue(text, s.start, s.end, isCommand) {
			spans = append(spans, s)
		}
	}
	spans = h.words.match(cancelCheckOf(ctx), spans, text)
	return h.homes.match(spans, text)
}

// merged joins the overlaps among the spans that are shown, or among those that are not.
func (h *hider) merged(spans []span, shown bool) (joined []span) {
	switch {
	case shown && !h.showsAny:
		return nil
	case !h.showsAny && areApart(spans):
		return spans
	case !shown:
		joined = make([]span, 0, len(spans))
	}
	for _, s := range spans {
		n := len(joined)
		switch {
		case h.subjects[s.subject].shown != shown:
		case n == 0 || s.start >= joined[n-1].end:
			joined = append(joined, s)
		case s.end > joined[n-1].end && s.start == joined[n-1].start:
			joined[n-1] = s
		case s.end > joined[n-1].end:
			joined[n-1].end, joined[n-1].subject, joined[n-1].spelt = s.end, cmp.Or(joined[n-1].subject, s.subject), false
		}
	}
	return joined
}

func areApart(spans []span) bool {
	for i := 1; i < len(spans); i++ {
		if spans[i].start < spans[i-1].end {
			return false
		}
	}
	return true
}
