package search

import (
	"cmp"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/db"
)

// Match is a session that a query finds.
type Match struct {
	Session *store.Session
	Title   Snippet
	Hits    []Hit
	// Loose says that it does not hold every term as typed, and together. Differences are the words that it lacks.
	Loose       bool
	Differences []Difference
	// FirstLoose says that all the matches before it are exact.
	FirstLoose bool

	apart bool
	score float64
}

// Difference is a word that a session has in another spelling or, if Found is empty, lacks.
type Difference struct{ Typed, Found string }

// Looseness says in a line how a loose match differs from the query. It is empty for an exact one.
func (m Match) Looseness() string {
	var respelt, missing []string
	for _, d := range m.Differences {
		if d.Found == "" {
			missing = append(missing, "“"+d.Typed+"”")
		} else {
			respelt = append(respelt, "“"+d.Found+"” for “"+d.Typed+"”")
		}
	}
	if len(missing) > 0 {
		respelt = append(respelt, "without "+strings.Join(missing, ", "))
	}
	switch {
	case m.apart:
		return "the words are far apart"
	case m.Loose && len(respelt) == 0:
		return "the same words, written otherwise"
	default:
		return strings.Join(respelt, "; ")
	}
}

// passageBonus weighs a session's best passage against its score from the index.
const passageBonus = 1.5

func inFinalOrder(a, b Match) int {
	switch {
	case a.Loose == b.Loose:
		return cmp.Compare(b.score, a.score)
	case a.Loose:
		return 1
	default:
		return -1
	}
}

// describe reads a confirmed candidate's best passages.
func (r *reader) describe(c *candidate, q Query) (Match, error) {
	session, err := r.tx.ByKey(c.key)
	if err != nil {
		return Match{}, err
	}
	findings, err := r.findings(c, q.Hits, q.Within != nil)
	if err != nil {
		return Match{}, err
	}
	if len(findings) == 0 && r.wanted != 0 {
		// The index cannot tell the fields of one class apart.
		return Match{}, db.ErrNotFound
	}
	m := Match{Session: session, score: c.score}
	for _, f := range findings {
		if c.terms |= f.terms; f.terms == r.wanted && c.nearness != together && r.holdsTogether(f.text) {
			c.nearness = together
		}
	}
	if m.Loose = !r.mayBeExact(c); m.Loose {
		m.Differences, m.apart = r.differences(c, findings), r.holdsAll(c)
	}
	if len(findings) > 0 {
		m.score += passageBonus * findings[0].value
	}
	r.text.Reset(session.Title)
	m.Title = finding{passage: passage{text: session.Title}, spot: r.spotIn(&r.text, c.found)}.snippet(true)
	for _, f := range worthShowing(findings, r.wanted, q.Hits) {
		m.Hits = append(m.Hits, Hit{
			// The kind would keep all the chunk in memory.
			Seq: f.seq, Kind: replay.Kind(strings.Clone(string(f.kind))),
			Snippet: f.snippet(false), Phrase: f.excerpt(f.best), session: f.place.session, version: r.versions[f.place],
		})
	}
	return m, nil
}

// worthShowing picks the best findings: one for each event, and none that has far less of the query than the first.
func worthShowing(findings []finding, wanted termSet, limit int) (shown []finding) {
	const leastShare = 0.5
	var shownTerms termSet
	for _, f := range findings {
		repeats := slices.ContainsFunc(shown, func(other finding) bool { return other.place == f.place && other.seq == f.seq })
		if f.class == titled || repeats || len(shown) == limit {
			continue
		}
		addsTerms := f.terms&^shownTerms != 0
		if len(shown) == 0 || f.terms == wanted || addsTerms || f.value >= leastShare*shown[0].value && shown[0].terms != wanted {
			shown, shownTerms = append(shown, f), shownTerms|f.terms
		}
	}
	return shown
}

// differences says how each typed word is there, where that is not as typed.
func (r *reader) differences(c *candidate, findings []finding) (differences []Difference) {
	var asTyped wordSet
	for _, p := range c.places {
		for _, d := range p.documents {
			asTyped |= d.started
		}
	}
	for i, w := range r.words {
		switch {
		case w.share < 1 || asTyped&w.bit != 0:
		case c.found&w.bit != 0:
			differences = append(differences, Difference{w.text, spellingIn(findings, i, w)})
		case w.parts != 0 && c.found&w.parts == w.parts:
			differences = append(differences, Difference{w.text, r.spelt(w.parts)})
		default:
			differences = append(differences, Difference{Typed: w.text})
		}
	}
	return differences
}

func spellingIn(findings []finding, slot int, w *word) string {
	for _, f := range findings {
		if i := slices.IndexFunc(f.marks, func(m mark) bool { return m.slot == slot }); i >= 0 {
			return f.excerpt(f.marks[i].word)
		}
	}
	return slices.Concat(w.forms, w.slips, []string{"…" + w.text})[0]
}
