package redact

import (
	"context"
	"strings"
)

// A stretch is dense if it has at least denseSecrets secrets, with no more than denseGap bytes between one
// and the next, and only one byte in denseShare would stay in view. It is hidden whole: what is left of it
// says nothing, and nobody would read its findings. Its secrets are still learnt, and hidden elsewhere.
const (
	denseSecrets = 1000
	denseGap     = 64
	denseShare   = 5
)

// joinDense puts one span in place of those of each dense stretch. A secret that the owner shows ends a stretch.
func (h *hider) joinDense(spans []span) []span {
	if len(spans) < denseSecrets {
		return spans
	}
	var joined []span
	copied := 0
	for first := 0; first < len(spans); {
		whole := span{start: spans[first].start, end: spans[first].start, subject: denseSubject}
		next, secrets, inView := first, 0, 0
		for ; next < len(spans) && spans[next].start-whole.end <= denseGap && !h.isShown(spans[next]); next++ {
			if gap := spans[next].start - whole.end; gap >= 0 {
				secrets, inView = secrets+1, inView+gap
			}
			whole.end = max(whole.end, spans[next].end)
		}
		if secrets >= denseSecrets && inView*denseShare <= whole.end-whole.start {
			joined, copied = append(append(joined, spans[copied:first]...), whole), next
		}
		first = max(next, first+1)
	}
	if joined == nil {
		return spans
	}
	return append(joined, spans[copied:]...)
}

func (h *hider) isShown(s span) bool { return h.showsAny && h.subjects[s.subject].shown }

// abridged leaves out the middle of each dense stretch, where a search could hide nothing more. It still looks there
// for the owner's words, and appends their places, since a word that is nowhere is reported as mistyped.
func (h *hider) abridged(ctx context.Context, text string, found []span) (short plain, spans []span) {
	// What reaches out of the stretch may be wrapped and encoded.
	margin := 16*max(h.known.longest, h.values.longest) + 1024
	var kept strings.Builder
	spans, copied := found, 0
	for _, s := range found {
		from, to := s.start+margin, s.end-margin
		if s.subject != denseSubject || from >= to {
			continue
		}
		kept.WriteString(text[copied:from])
		short.escapes, copied = append(short.escapes, escape{int32(kept.Len()), int32(kept.Len()), int32(from), int32(to)}), to
		for _, word := range h.words.match(cancelCheckOf(ctx), nil, text[s.start:s.end]) {
			spans = append(spans, span{start: s.start + word.start, end: s.start + word.end, subject: word.subject})
		}
	}
	if short.text = text; copied > 0 {
		kept.WriteString(text[copied:])
		short.text = kept.String()
	}
	return short, spans
}
