package handlers

import (
	"errors"
	"net/http"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/views"
)

const (
	turnsPerWindow = 10
	outlineReach   = 40
)

// window reads the turns from up to until, widened so as not to split a group of rewound ones.
func (v *visit) window(from, until int) (views.Window, error) {
	turns, err := v.book.turns(from, until)
	if err == nil && len(turns) > 0 {
		turns, err = v.wholeGroups(turns)
	}
	if err != nil {
		return views.Window{}, err
	}
	window := v.renderer.Window(turns)
	return window, v.load(v.renderer.Needs(window))
}

func (v *visit) wholeGroups(turns []*replay.Turn) ([]*replay.Turn, error) {
	for first := turns[0]; first.Abandoned; first = turns[0] {
		before, err := v.book.turns(first.N-1, first.N)
		if err != nil {
			return nil, err
		}
		if len(before) == 0 || !views.RewoundTogether(before[0], first) {
			break
		}
		turns = slices.Concat(before, turns)
	}
	for last := turns[len(turns)-1]; last.Abandoned; last = turns[len(turns)-1] {
		after, err := v.book.turns(last.N+1, last.N+2)
		if err != nil {
			return nil, err
		}
		if len(after) == 0 || !views.RewoundTogether(last, after[0]) {
			break
		}
		turns = slices.Concat(turns, after)
	}
	return turns, nil
}

func showSession(v *visit) (reply, error) {
	from, last := 0, max(v.page.AllTurns-turnsPerWindow, 0)
	focus, err := v.book.turn(v.QueryParam("turn"))
	switch {
	case err == nil:
		v.renderer.Focus = views.Place{Turn: focus, Address: v.QueryParam("step")}
		if focus.N >= turnsPerWindow-1 {
			from = min(focus.N-1, last)
		}
		if step := v.renderer.Focus.Step(); step != nil && step.Kind == replay.Call {
			err = v.loadSubagents()
		}
	case errors.Is(err, store.ErrNotFound):
		// Whoever opens a running session wants to see what it is doing.
		state := v.page.State(v.renderer.Clock.Time)
		underWay := v.renderer.Display.Live && !v.renderer.Display.Frozen && (state == replay.Running || state == replay.Waiting)
		if err = nil; underWay || v.QueryParam("end") != "" {
			from, v.page.AtEnd = last, true
		}
	}
	if err != nil {
		return reply{}, err
	}
	window, err := v.window(from, from+turnsPerWindow)
	if err != nil {
		return reply{}, err
	}
	if v.page.Outline, err = v.outline(from); err != nil {
		return reply{}, err
	}
	frame, err := v.frame()
	return reply{component: frame.Session(v.page, window)}, err
}

func showTurns(v *visit) (reply, error) {
	from, before := number(v.QueryParam("from")), number(v.QueryParam("before"))
	until := from + turnsPerWindow
	if before > 0 {
		from, until = max(before-turnsPerWindow, 0), before
	}
	window, err := v.window(from, until)
	if err != nil {
		return reply{}, err
	}
	if isFragment(v) {
		// The page already has what is on the side that it asked from.
		window.Earlier, window.Later = window.Earlier && before > 0, window.Later && before == 0
	}
	return v.fragment(v.renderer.Turns(window), nil)
}

func (v *visit) outline(around int) (views.Outline, error) {
	from := max(around-outlineReach, 0)
	until := from + 2*outlineReach
	outlines, err := v.book.outlines(from, until)
	outline := views.Outline{Earlier: from > 0, Later: until < v.page.AllTurns}
	for _, o := range outlines {
		if v.renderer.Display.Live && o.Number == v.page.TurnsBefore+v.page.Turns && o.State != replay.Local {
			o.State = v.page.LiveState
		}
		if !o.Abandoned {
			outline.Items = append(outline.Items, views.OutlineItem{N: o.N, Number: o.Number, ID: o.ID, Label: o.Label, Opener: o.Opener, State: o.State})
		}
	}
	return outline, err
}

func showOutline(v *visit) (reply, error) {
	outline, err := v.outline(number(v.QueryParam("around")))
	if err != nil {
		return reply{}, err
	}
	return v.fragment(v.renderer.Outline(outline), nil)
}

// showUpdate sends what has changed among the turns that a page has loaded,
// and new turns if it has loaded the last.
func showUpdate(v *visit) (reply, error) {
	revision, wasLive := int64(number(v.QueryParam("revision"))), v.QueryParam("live") != ""
	display := v.renderer.Display
	clockChanged := wasLive != (display.Live && !display.Frozen)
	if revision == v.page.Revision && !clockChanged {
		return reply{send: func() error { return v.NoContent(http.StatusNoContent) }}, nil
	}
	loaded := views.Span{From: number(v.QueryParam("from")), Until: number(v.QueryParam("until"))}
	from, err := v.book.firstChanged(loaded.From, revision)
	if err != nil {
		return reply{}, err
	}
	if clockChanged || revision > v.page.Revision {
		// Local commands can follow the turn that has settled.
		from = max(min(from, v.page.AllTurns-turnsPerWindow), min(loaded.From, v.page.AllTurns-1), 0)
	}
	until := loaded.Until
	if until == 0 {
		until = min(v.page.AllTurns, from+50*turnsPerWindow)
	}
	window, err := v.window(from, until)
	if err != nil {
		return reply{}, err
	}
	window.Earlier, window.Later = false, window.Later && loaded.Until == 0
	if len(window.Turns) > 0 {
		from = window.Turns[0].N
	}
	_, err = v.frame()
	return reply{component: v.page.Update(views.Span{From: from, Until: loaded.Until}, window)}, err
}

func showSubagents(v *visit) (reply, error) {
	v.page.Tab = "subagents"
	frame, err := v.frame()
	err = errors.Join(err, v.loadSubagents())
	return reply{component: frame.Subagents(v.page)}, err
}

func showForget(v *visit) (reply, error) {
	v.page.Tab = "forget"
	frame, err := v.frame()
	return reply{component: frame.Forget(v.page)}, err
}
