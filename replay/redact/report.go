package redact

import (
	"cmp"
	"slices"
	"strings"

	"turnfold/replay"
)

// report gathers the findings of a snapshot, field by field.
type report struct {
	*hider
	// findings starts with one for the home folders, which are moved to the end.
	findings, private []Finding
	// positions gives each subject's finding, and matched says that it stands anywhere, if only inside another.
	positions        []int32
	matched          []bool
	privatePositions map[string]int
}

func newReport(h *hider) *report {
	return &report{
		hider: h, findings: make([]Finding, 1), privatePositions: map[string]int{},
		positions: make([]int32, len(h.subjects)), matched: make([]bool, len(h.subjects)),
	}
}

// add takes a field that has not been rewritten yet.
func (r *report) add(f field, o *outcome) {
	for _, s := range o.all {
		r.matched[s.subject] = true
	}
	r.count(f, o.hidden, o.hidden)
	r.count(f, r.merged(o.all, true), o.hidden)
	quoter := quoter{field: f, text: o.text}
	defer quoter.close()
	for _, h := range o.private {
		text := o.text[h.start:h.end]
		if n, listed := r.privatePositions[text]; listed {
			r.private[n].Count++
		} else if len(r.private) < mostPrivate {
			found := Finding{Kind: h.kind.String(), Text: strings.Clone(text), Count: 1, Shown: true}
			quoter.quote(&found, h.start, h.end)
			r.privatePositions[found.Text], r.private = len(r.private), append(r.private, found)
		}
	}
}

func (r *report) count(f field, spans, hidden []span) {
	quoter := quoter{field: f, text: *f.text, hidden: hidden}
	defer quoter.close()
	r.findings = slices.Grow(r.findings, min(len(spans), len(r.subjects)))
	for i, s := range spans {
		subject := &r.subjects[s.subject]
		if s.continues || subject.multiline && i > 0 && spans[i-1].subject == s.subject {
			continue
		}
		if r.positions[s.subject] == 0 && s.subject != homeSubject {
			r.positions[s.subject], r.findings = int32(len(r.findings)), append(r.findings, Finding{})
		}
		found := &r.findings[r.positions[s.subject]]
		if found.Count++; found.Count == 1 {
			found.Kind, found.Text, found.Shown = subject.kind.String(), subject.text, subject.shown
			quoter.quote(found, s.start, s.end)
		}
	}
}

// fill completes a result that has its snapshot.
func (r *report) fill(result *Result) {
	if result.Findings, result.Private = r.findings[1:], r.private; r.findings[0].Count > 0 {
		result.Findings = append(result.Findings, r.findings[0])
	}
	for i, s := range r.subjects {
		if s.kind == wordKind && !r.matched[i] {
			result.Unmatched = append(result.Unmatched, s.text)
		}
	}
	var last *place
	for _, findings := range [][]Finding{result.Findings, result.Private} {
		for i := range findings {
			if p := findings[i].place; p != last {
				p.turn, last = turnOf(result.Snapshot, p), p
			}
		}
	}
}

func turnOf(played *replay.Played, p *place) (ref TurnRef) {
	if p.subagent >= 0 {
		played = played.Subagents[p.subagent]
		ref.Subagent = played.ID
	}
	if p.event >= 0 && p.event < len(played.TurnOf) && played.TurnOf[p.event] >= 0 {
		turn := played.Turns[played.TurnOf[p.event]]
		ref.ID, ref.Number = turn.ID, cmp.Or(turn.Number(), 1)
	}
	return ref
}
