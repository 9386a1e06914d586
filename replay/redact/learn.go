package redact

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"
)

var seed = maphash.MakeSeed()

// hashOf stands for a text that is not kept. The seed is random, so nobody can make two texts collide.
func hashOf(text string) uint64 { return maphash.String(seed, text) }

// learner makes a subject of each distinct secret.
type learner struct {
	*hider
	// ids and projects are the session's own, and shown the findings that the owner says are harmless.
	ids             map[uint64]struct{}
	projects, shown map[string]bool
	// positions finds a subject by its text, and lines a private key by one of its lines.
	positions         subjectTable
	lines             map[string]int32
	spellings, values []spelling
	// keys gives the subject of each private key, which is too long to look up for each of its lines.
	keys map[*string]int32
	// encoded is the last hit that had a decoded form.
	encoded hit
	decoder decoder
}

func (h *hider) learn(ctx context.Context, sources []scanned, ids map[uint64]struct{}, projects map[string]bool, show []string) error {
	total := mostSecrets(sources)
	l := learner{
		hider: h, ids: ids, projects: projects, shown: map[string]bool{},
		positions: newSubjectTable(total), lines: map[string]int32{}, keys: map[*string]int32{},
	}
	for _, id := range show {
		l.shown[id] = true
	}
	h.subjects, l.spellings = slices.Grow(h.subjects, total), make([]spelling, 0, total)
	for _, src := range sources {
		if spans := l.learnAll(cancelCheckOf(ctx), src.hits); len(spans) > 0 {
			h.found[src.key] = spans
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	h.known, h.values = newKnownSecrets(l.spellings), newKnownSecrets(l.values)
	h.known.hasSpelt = true
	return nil
}

// mostSecrets is a bound on the distinct secrets, each with its decoded form.
func mostSecrets(sources []scanned) (total int) {
	for _, src := range sources {
		list := src.hits
		for i := range list {
			if i > 0 && list[i].text == list[i-1].text && list[i].whole == list[i-1].whole {
				continue
			}
			if total++; strings.Contains(list[i].text, "%") {
				total++
			}
		}
	}
	return total
}

func (l *learner) learnAll(p cancelCheck, hits []hit) []span {
	spans := make([]span, 0, len(hits))
	for i := 0; i < len(hits) && !p.stopsAt(hits[i].start); i++ {
		if i%warmedAtOnce == 0 {
			l.positions.warm(hits[i:min(i+warmedAtOnce, len(hits))])
		}
		found := &hits[i]
		if found.kind == randomKind && l.isID(found.text) {
			continue
		}
		if subject := l.subjectOf(found); found.end > found.start {
			spelt := found.reach == everywhere && found.end-found.start == len(found.text)
			spans = append(spans, span{start: found.start, end: found.end, subject: subject, spelt: spelt})
		}
		if found.text == l.encoded.text && found.kind == l.encoded.kind && found.reach == l.encoded.reach {
			continue
		}
		if decoded, differs := found.decoded(&l.decoder); differs {
			l.subjectOf(&decoded)
			l.encoded = *found
		}
	}
	return spans
}

func (l *learner) isID(text string) bool {
	_, isID := l.ids[hashOf(text)]
	return isID
}

// positionOf finds or adds the secret that a hit is, or is a line of.
func (l *learner) positionOf(found *hit) int32 {
	if found.whole == nil {
		if position, isLine := l.lines[found.text]; isLine {
			return position
		}
		return l.list(subject{text: found.text, kind: found.kind})
	}
	position, isListed := l.keys[found.whole]
	if !isListed {
		position = l.list(subject{text: *found.whole, kind: found.kind, multiline: true})
		l.keys[found.whole] = position
	}
	l.lines[found.text] = position
	return position
}

func (l *learner) list(s subject) int32 {
	position := l.positions.findOrAdd(s.text, l.subjects)
	if int(position) == len(l.subjects) {
		s.reach, s.shown = nowhereElse, l.showsAny && l.shown[idOf(s.text)]
		l.subjects = append(l.subjects, s)
	}
	return position
}

// subjectOf finds or adds the subject of a hit, and lets the hit tell more of it.
func (l *learner) subjectOf(found *hit) int32 {
	position := l.positionOf(found)
	s := &l.subjects[position]
	if found.kind.tellsMoreThan(s.kind) {
		s.kind = found.kind
	}
	if l.projects[found.text] && gradeOf(found.text) < hexadecimal {
		found.reach = max(found.reach, offered)
	}
	switch {
	case found.reach == everywhere && (s.reach != everywhere || s.multiline):
		l.spellings = append(l.spellings, spelling{text: found.text, subject: position})
	case found.reach == asValue && s.reach > asValue:
		l.values = append(l.values, spelling{text: found.text, subject: position})
	}
	s.reach = min(s.reach, found.reach)
	return position
}
