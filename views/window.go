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

// textAtFirst fills about two screens. More would hold up the first paint.
const textAtFirst = 4 << 10

// Opening cuts a window that has later turns anyway down to those that a reader sees first. Its events must be loaded.
func (s *Renderer) Opening(w Window) Window {
	if !w.Later {
		return w
	}
	text := 0
	for i, turn := range w.Turns {
		if turn.Abandoned {
			continue
		}
		for _, seq := range s.Needs(Window{Turns: w.Turns[i : i+1]}) {
			if event := s.Events[seq]; event != nil && (event.Kind == replay.Prompt || event.Kind == replay.Message) {
				text += len(event.Text)
			}
		}
		if text >= textAtFirst {
			w.Turns = w.Turns[:i+1]
			break
		}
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

// Needs lists the events that drawing the window takes.
func (s *Renderer) Needs(w Window) []int {
	var seqs []int
	for i := range w.Turns {
		r := &w.Turns[i]
		for _, step := range slices.Concat(r.Openers, r.Outputs) {
			seqs = append(seqs, step.Seqs()...)
		}
		for _, page := range s.rowPages(r) {
			if page.drawn {
				seqs = append(seqs, s.RowNeeds(r, page.Span)...)
			}
		}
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
		} else if at := s.focusIn(r.Turn, row.Fold); at >= 0 {
			page := StepSpan(row.Fold, at-at%StepsPerPage)
			steps = append(steps, row.Fold.Steps[page.From:page.Until]...)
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
