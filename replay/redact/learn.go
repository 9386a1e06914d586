package redact

import (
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
	// positions goes by a hash of the text, which gives the collector nothing to follow.
	positions         map[uint64]int32
	spellings, values []spelling
	whole *string
	wholeKey uint64
}

func (h *hider) learn(sources []scanned, ids map[uint64]struct{}, projects map[string]bool, show []string) {
	total := mostSecrets(sources)
	l := learner{hider: h, ids: ids, projects: projects, shown: map[string]bool{}, positions: make(map[uint64]int32, total)}
	for _, id := range show {
		l.shown[id] = true
	}
	h.subjects, l.spellings = slices.Grow(h.subjects, total), make([]spelling, 0, total)
	for _, src := range sources {
		if spans := l.learnAll(src.hits); len(spans) > 0 {
			h.found[src.key] = spans
		}
	}
	h.known, h.values = newKnownSecrets(l.spellings), newKnownSecrets(l.values)
	h.known.hasSpelt = true
}

// mostSecrets is a bound on the distinct secrets, each with its decoded form.
func mostSecrets(sources []scanned) (total int) {
	for _, src := range sources {
		list := src.hits
		for i := range list {
			if i > 0 && list[i].text == list[i-1].text {
				continue
			}
			if total++; strings.Contains(list[i].text, "%") {
				total++
			}
		}
	}
	return total
}

func (l *learner) learnAll(hits []hit) []span {
	spans := make([]span, 0, len(hits))
	for i := range hits {
		found := &hits[i]
		if found.kind == randomKind && l.isID(found.text) {
			continue
		}
		if subject := l.subjectOf(found); found.end > found.start {
			spelt := found.reach == everywhere && found.end-found.start == len(found.text)
			spans = append(spans, span{start: found.start, end: found.end, subject: subject, spelt: spelt})
		}
		if decoded, differs := found.decoded(); differs {
			l.subjectOf(&decoded)
		}
	}
	return spans
}

func (l *learner) isID(text string) bool {
	_, isID := l.ids[hashOf(text)]
	return isID
}

// identify gives the secret that a hit is or is a line of, and its hash. A long key is hashed once for all its lines.
func (l *learner) identify(found *hit) (text string, key uint64) {
	if found.whole == nil {
		return found.text, hashOf(found.text)
	}
	if found.whole != l.whole {
		l.whole, l.wholeKey = found.whole, hashOf(*found.whole)
	}
	return *found.whole, l.wholeKey
}

// subjectOf finds or adds the subject of a hit, and lets the hit tell more of it.
func (l *learner) subjectOf(found *hit) int {
	text, key := l.identify(found)
	position, listed := l.positions[key]
	if !listed {
		position, l.positions[key] = int32(len(l.subjects)), int32(len(l.subjects))
		isShown := l.showsAny && l.shown[idOf(text)]
		l.subjects = append(l.subjects, subject{kind: found.kind, text: text, shown: isShown, reach: nowhereElse, multiline: found.whole != nil})
	}
	n := int(position)
	s := &l.subjects[n]
	if found.whole != nil {
		l.positions[hashOf(found.text)] = position
	}
	if found.kind != s.kind && vagueness(found.kind) < vagueness(s.kind) {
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
	return n
}

// vagueness lets the most telling kind name a secret that was found in several ways.
func vagueness(kind string) int {
	return slices.Index([]string{urlKind, passwordKind, tokenKind, encodedKind, fileKind, likelyKind, randomKind}, kind)
}
