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

// secret is a hit's text, with what the hit says of it.
type secret struct {
	text  string
	hash  uint64
	kind  kind
	reach reach
}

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
	// keys gives the subject of each private key of one source, which is too long to look up for each of its lines.
	keys map[copied]int32
	// encoded is the last secret that had a decoded form.
	encoded secret
	decoder decoder
}

func (h *hider) learn(ctx context.Context, sources []scanned, ids map[uint64]struct{}, projects map[string]bool, show []string) error {
	total := mostSecrets(sources)
	l := learner{
		hider: h, ids: ids, projects: projects, shown: map[string]bool{},
		positions: newSubjectTable(total), lines: map[string]int32{}, keys: map[copied]int32{},
	}
	for _, id := range show {
		l.shown[id] = true
	}
	h.subjects, l.spellings = slices.Grow(h.subjects, total), make([]spelling, 0, total)
	for _, src := range sources {
		if spans := l.learnAll(cancelCheckOf(ctx), src.hitList); len(spans) > 0 {
			h.found[src.key] = h.joinDense(spans)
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
		previous := ""
		for _, h := range src.hits {
			text := h.text.in(src.copies)
			if h.whole.length() == 0 && text == previous {
				continue
			}
			if total++; strings.Contains(text, "%") {
				total++
			}
			previous = text
		}
	}
	return total
}

func (l *learner) learnAll(p cancelCheck, list hitList) []span {
	clear(l.keys)
	spans := make([]span, 0, len(list.hits))
	for hits := range slices.Chunk(list.hits, warmedAtOnce) {
		if p.stopsAt(int(hits[0].start)) {
			break
		}
		var hashes [warmedAtOnce]uint64
		for i := range hits {
			hashes[i] = hashOf(hits[i].text.in(list.copies))
		}
		l.positions.warm(hashes[:len(hits)])
		for i := range hits {
			h := &hits[i]
			found := secret{h.text.in(list.copies), hashes[i], h.kind, h.reach}
			if found.kind == randomKind && l.isID(found.hash) {
				continue
			}
			subject := l.positionOf(&found, h.whole, list.copies)
			if l.tell(subject, &found); h.end > h.start {
				spelt := found.reach == everywhere && h.end-h.start == h.text.length()
				spans = append(spans, span{start: int(h.start), end: int(h.end), subject: subject, spelt: spelt})
				l.learnDecoded(&found)
			}
		}
	}
	return spans
}

func (l *learner) learnDecoded(found *secret) {
	if found.reach == nowhereElse || !strings.Contains(found.text, "%") || *found == l.encoded {
		return
	}
	if decoded, differs := l.decoder.decoded(*found); differs {
		l.tell(l.positionOf(&decoded, copied{}, ""), &decoded)
		l.encoded = *found
	}
}

func (l *learner) isID(hash uint64) bool {
	_, isID := l.ids[hash]
	return isID
}

// positionOf finds or adds the secret that a hit is, or is a line of.
func (l *learner) positionOf(found *secret, whole copied, copies string) int32 {
	if whole.length() == 0 {
		if position, isLine := l.lines[found.text]; isLine {
			return position
		}
		return l.list(subject{text: found.text, kind: found.kind}, found.hash)
	}
	position, isListed := l.keys[whole]
	if !isListed {
		text := whole.in(copies)
		position = l.list(subject{text: text, kind: found.kind, multiline: true}, hashOf(text))
		l.keys[whole] = position
	}
	l.lines[found.text] = position
	return position
}

func (l *learner) list(s subject, hash uint64) int32 {
	position := l.positions.findOrAdd(s.text, hash, l.subjects)
	if int(position) == len(l.subjects) {
		s.reach, s.shown = nowhereElse, l.showsAny && l.shown[idOf(s.text)]
		l.subjects = append(l.subjects, s)
	}
	return position
}

// tell lets a secret tell more of its subject.
func (l *learner) tell(position int32, found *secret) {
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
}
