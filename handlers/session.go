package handlers

import (
	"errors"
	"net/http"
	"slices"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/views"
)

const (
	turnsPerWindow = 10
	outlineReach   = 40
)

// window reads the turns from up to until, widened so as not to split a group of rewound ones.
func (r *sessionRequest) window(from, until int) (views.Window, error) {
	turns, err := r.chat.Turns(from, until)
	if err == nil && len(turns) > 0 {
		turns, err = r.wholeGroups(turns)
	}
	if err != nil {
		return views.Window{}, err
	}
	window := r.renderer.Window(turns)
	return window, errors.Join(r.loadCosts(turns), r.load(r.renderer.Needs(window)))
}

func (r *sessionRequest) wholeGroups(turns []*replay.Turn) ([]*replay.Turn, error) {
	for first := turns[0]; first.Abandoned; first = turns[0] {
		before, err := r.chat.Turns(first.N-1, first.N)
		if err != nil {
			return nil, err
		}
		if len(before) == 0 || !views.RewoundTogether(before[0], first) {
			break
		}
		turns = slices.Concat(before, turns)
	}
	for last := turns[len(turns)-1]; last.Abandoned; last = turns[len(turns)-1] {
		after, err := r.chat.Turns(last.N+1, last.N+2)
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

func showSession(r *sessionRequest) (reply, error) {
	from, last := 0, max(r.page.AllTurns-turnsPerWindow, 0)
	focus, err := r.chat.Turn(r.QueryParam("turn"))
	switch {
	case err == nil:
		r.renderer.Focus, r.renderer.Sought = views.Place{Turn: focus, Address: r.QueryParam("step")}, r.QueryParam("q")
		if focus.N >= turnsPerWindow-1 {
			from = min(focus.N-1, last)
		}
		if step := r.renderer.Focus.Step(); step != nil && step.Kind == replay.Call {
			err = r.loadSubagents()
		}
	case errors.Is(err, db.ErrNotFound) && r.QueryParam("turn") != "":
		r.page.Missing, err = "The link names a turn that is not here. This is the start of the chat.", nil
	case errors.Is(err, db.ErrNotFound):
		// Whoever opens a running session wants to see what it is doing.
		state := r.page.State(r.renderer.Clock.Time)
		underWay := r.renderer.Display.Live && !r.renderer.Display.Frozen && (state == replay.Running || state == replay.Waiting)
		underWay = underWay || r.renderer.Display.Live && r.renderer.Following
		if err = nil; underWay || r.QueryParam("end") != "" {
			from, r.page.AtEnd = last, true
		}
	}
	if err != nil {
		return reply{}, err
	}
	window, err := r.window(from, from+turnsPerWindow)
	if err != nil {
		return reply{}, err
	}
	if r.renderer.Focus.Turn == nil {
		window = r.renderer.Opening(window)
	}
	if r.page.Outline, err = r.outline(from); err != nil {
		return reply{}, err
	}
	frame, err := r.frame()
	return reply{component: frame.Session(r.page, window)}, err
}

func showTurns(r *sessionRequest) (reply, error) {
	from, before := number(r.QueryParam("from")), number(r.QueryParam("before"))
	until := from + turnsPerWindow
	if before > 0 {
		from, until = max(before-turnsPerWindow, 0), before
	}
	window, err := r.window(from, until)
	if err != nil {
		return reply{}, err
	}
	if isFragment(r) {
		// The page already has what is on the side that it asked from.
		window.Earlier, window.Later = window.Earlier && before > 0, window.Later && before == 0
	}
	return r.fragment(r.renderer.Turns(window), nil)
}

func (r *sessionRequest) outline(around int) (views.Outline, error) {
	from, until := max(around-outlineReach, 0), around+outlineReach
	outlines, err := r.chat.Outlines(from, until)
	outline := views.Outline{From: from, Until: until, Earlier: from > 0, Later: until < r.page.AllTurns}
	for _, o := range outlines {
		if o.Number == r.page.TurnsBefore+r.page.Turns && o.State != replay.Local {
			o.State = r.page.State(r.renderer.Clock.Time)
		}
		if !o.Abandoned {
			item := views.OutlineItem{N: o.N, Number: o.Number, ID: o.ID, Label: o.Label, Opener: o.Opener, State: o.State}
			outline.Items = append(outline.Items, item)
		}
	}
	return outline, err
}

func showOutline(r *sessionRequest) (reply, error) {
	outline, err := r.outline(number(r.QueryParam("around")))
	if err != nil {
		return reply{}, err
	}
	return r.fragment(r.renderer.Outline(outline), nil)
}

// showUpdate sends what has changed among the turns that a page has loaded,
// and new turns if it has loaded the last.
func showUpdate(r *sessionRequest) (reply, error) {
	revision, wasLive := int64(number(r.QueryParam("revision"))), r.QueryParam("live") != ""
	display := r.renderer.Display
	clockChanged := wasLive != (display.Live && !display.Frozen)
	if revision == r.page.Revision && !clockChanged {
		return reply{send: func() error { return r.NoContent(http.StatusNoContent) }}, nil
	}
	loaded := views.Span{From: number(r.QueryParam("from")), Until: number(r.QueryParam("until"))}
	from, err := r.chat.FirstChanged(loaded.From, revision)
	if err != nil {
		return reply{}, err
	}
	if clockChanged || revision > r.page.Revision {
		// Local commands can follow the turn that has settled.
		from = max(min(from, r.page.AllTurns-turnsPerWindow), min(loaded.From, r.page.AllTurns-1), 0)
	}
	until := loaded.Until
	if until == 0 {
		until = min(r.page.AllTurns, from+50*turnsPerWindow)
	}
	window, err := r.window(from, until)
	if err != nil {
		return reply{}, err
	}
	window.Earlier, window.Later = false, window.Later && loaded.Until == 0
	if len(window.Turns) > 0 {
		from = window.Turns[0].N
	}
	_, err = r.frame()
	return reply{component: r.page.Update(views.Span{From: from, Until: loaded.Until}, window)}, err
}

func showSubagents(r *sessionRequest) (reply, error) {
	r.page.Tab = "subagents"
	frame, err := r.frame()
	err = errors.Join(err, r.loadSubagents())
	return reply{component: frame.Subagents(r.page)}, err
}

func showForget(r *sessionRequest) (reply, error) {
	r.page.Tab = "forget"
	frame, err := r.frame()
	return reply{component: frame.Forget(r.page)}, err
}
