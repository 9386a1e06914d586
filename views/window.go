package views

import (
	"slices"

	"turnfold/replay"
)

// Window is a run of a session's turns.
type Window struct {
	Turns []replay.Layout
	// Earlier and Later say whether to offer the turns on each side.
	Earlier, Later bool
}

// Window lays turns out, and offers whatever the session has on either side.
func (s *Renderer) Window(turns []*replay.Turn) Window {
	var w Window
	for _, turn := range turns {
		w.Turns = append(w.Turns, turn.LayOut(s.Display))
	}
	if len(turns) > 0 {
		w.Earlier, w.Later = turns[0].N > 0, turns[len(turns)-1].N+1 < s.Session.AllTurns
	}
	return w
}

// RewoundTogether says whether two neighbours are in one group of rewound turns.
// Groups break at fixed positions, so that every window draws the same ones and none is huge.
func RewoundTogether(turn, next *replay.Turn) bool {
	return turn.Abandoned && next.Abandoned && next.N%200 != 0
}

// groups splits the turns into single ones and runs of rewound ones.
func (w Window) groups() [][]replay.Layout {
	var groups [][]replay.Layout
	for i, turn := range w.Turns {
		if i > 0 && RewoundTogether(w.Turns[i-1].Turn, turn.Turn) {
			groups[len(groups)-1] = append(groups[len(groups)-1], turn)
		} else {
			groups = append(groups, []replay.Layout{turn})
		}
	}
	return groups
}

func rewoundCount(group []replay.Layout) int {
	count := 0
	for _, turn := range group {
		if turn.State != replay.Local {
			count++
		}
	}
	return max(count, 1)
}

func (s *Renderer) focusAmong(group []replay.Layout) bool {
	return s.Focus.Turn != nil && slices.ContainsFunc(group, func(r replay.Layout) bool { return r.ID == s.Focus.Turn.ID })
}

// Span is a range of rows or of a fold's steps.
type Span struct{ From, Until int }

// RowSpan is the page of rows that starts at from. It reaches the focus, if that comes later.
func (s *Renderer) RowSpan(r *replay.Layout, from int) Span {
	until := from + rowsPerPage
	for i, row := range r.Rows {
		if s.focusIn(r.Turn, row.Fold) >= 0 || row.Fold == nil && s.Focus.Turn != nil && s.focused(StepPlace(r.Turn, row.Step)) {
			until = max(until, i+1)
		}
	}
	if !s.served() {
		until = len(r.Rows)
	}
	return Span{min(from, len(r.Rows)), min(until, len(r.Rows))}
}

// stepsInPlace is the page of a fold that is drawn with its turn. It is usually empty.
func (s *Renderer) stepsInPlace(turn *replay.Turn, fold *replay.Fold) Span {
	if !s.served() {
		return Span{0, len(fold.Steps)}
	}
	if at := s.focusIn(turn, fold); at >= 0 {
		return StepSpan(fold, at-at%StepsPerPage)
	}
	return Span{}
}

// StepSpan is the page of a fold's steps that starts at from.
func StepSpan(fold *replay.Fold, from int) Span {
	return Span{min(from, len(fold.Steps)), min(from+StepsPerPage, len(fold.Steps))}
}

// Needs lists the events that drawing the window takes.
func (s *Renderer) Needs(w Window) []int {
	var seqs []int
	for i := range w.Turns {
		r := &w.Turns[i]
		for _, step := range slices.Concat(r.Openers, r.Outputs) {
			seqs = append(seqs, step.Seqs()...)
		}
		seqs = append(seqs, s.RowNeeds(r, s.RowSpan(r, 0))...)
		seqs = append(seqs, StepNeeds(r.Turn, append([]int{r.LastMessage, r.Current}, r.Permissions...))...)
		if r.State == replay.Failed {
			seqs = append(seqs, r.EndSeq)
		}
	}
	if step := s.Focus.Step(); step != nil {
		seqs = append(seqs, step.Seqs()...)
	}
	return seqs
}

// RowNeeds lists the events that drawing some rows takes.
func (s *Renderer) RowNeeds(r *replay.Layout, span Span) []int {
	var steps []int
	for _, row := range r.Rows[span.From:span.Until] {
		if row.Fold == nil {
			steps = append(steps, row.Step)
		} else {
			inPlace := s.stepsInPlace(r.Turn, row.Fold)
			steps = append(steps, row.Fold.Steps[inPlace.From:inPlace.Until]...)
		}
	}
	return StepNeeds(r.Turn, steps)
}

// StepNeeds lists the events of some steps. It skips -1.
func StepNeeds(turn *replay.Turn, steps []int) []int {
	var seqs []int
	for _, i := range steps {
		if i >= 0 {
			seqs = append(seqs, turn.Steps[i].Seqs()...)
		}
	}
	return seqs
}
