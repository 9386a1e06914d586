package handlers

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/views"
)

func showSummary(r *sessionRequest) (reply, error) {
	summary, turns, err := r.wholeSummary(editsAtOnce)
	if err != nil {
		return reply{}, err
	}
	frame, err := r.frame()
	return reply{component: frame.Summary(r.page, summary, turns)}, err
}

// showSummaryUpdate sends the summary again, unless the page has its mark.
func showSummaryUpdate(r *sessionRequest) (reply, error) {
	if r.QueryParam("mark") == r.summaryMark() {
		return reply{send: func() error { return r.NoContent(http.StatusNoContent) }}, nil
	}
	summary, turns, err := r.wholeSummary(everyEdit)
	if err != nil {
		return reply{}, err
	}
	_, err = r.frame()
	return reply{component: r.page.SummaryUpdate(summary, turns)}, err
}

func showSummaryTurns(r *sessionRequest) (reply, error) {
	summary, err := r.summary()
	if err != nil {
		return reply{}, err
	}
	turns := summary.Page(number(r.QueryParam("from")))
	if err := r.load(turns.Needs()); err != nil {
		return reply{}, err
	}
	return r.fragment(summary.TurnRows(turns), nil)
}

func showSummaryRows(r *sessionRequest) (reply, error) {
	summary, err := r.summary()
	if err != nil {
		return reply{}, err
	}
	return r.fragment(summary.RowsFrom(summary.Rows(r.QueryParam("of")), number(r.QueryParam("from"))), nil)
}

func showRuns(r *sessionRequest) (reply, error) {
	turns, err := r.chat.Turns(0, r.page.AllTurns)
	if err != nil {
		return reply{}, err
	}
	checks := replay.WorkOf(turns, 0).Checks
	i := slices.IndexFunc(checks, func(check replay.Check) bool { return views.CheckKey(check) == r.QueryParam("check") })
	if i < 0 {
		return reply{}, db.ErrNotFound
	}
	return r.fragment(r.renderer.Runs(checks[i], number(r.QueryParam("from"))), nil)
}

// summaryMark has the state too, since a session goes quiet by the clock alone.
func (r *sessionRequest) summaryMark() string {
	return fmt.Sprintf("%d-%s-%t", r.page.Revision, r.page.State(r.renderer.Clock.Time), r.renderer.Following)
}

// summary reads the turns and the ledgers, and no event.
func (r *sessionRequest) summary() (*views.Summary, error) {
	turns, turnsErr := r.chat.Turns(0, r.page.AllTurns)
	subagents, err := r.ownSubagents()
	if err := errors.Join(turnsErr, err); err != nil {
		return nil, err
	}
	spending, err := r.spending(turns, subagents)
	if err != nil {
		return nil, err
	}
	var editedAt int64
	delegated := make([]views.SubagentTurns, len(subagents))
	for i, subagent := range subagents {
		editedAt, delegated[i].Base = max(editedAt, subagent.session.EditedAt), subagent.base
		if subagent.session.Commits > 0 {
			delegated[i].Turns, err = subagent.chat.Turns(0, subagent.session.AllTurns)
		} else if subagent.session.Edited {
			delegated[i].Turns, err = subagent.chat.EditingTurns()
		}
		if err != nil {
			return nil, err
		}
	}
	summary := &views.Summary{
		Renderer: r.renderer, Turns: turns, Prices: r.server.Prices, Mark: r.summaryMark(),
		Work: replay.WorkOf(turns, editedAt), Spending: spending,
	}
	summary.Delegate(delegated)
	return summary, nil
}

// wholeSummary adds the changed files, sized by composing at most so many edits, and the first page of turns.
func (r *sessionRequest) wholeSummary(edits int) (*views.Summary, views.SummaryTurns, error) {
	summary, err := r.summary()
	if err != nil {
		return nil, views.SummaryTurns{}, err
	}
	changes, err := r.changesIn(summary.Turns)
	if err == nil {
		err = changes.measure(edits)
	}
	if err != nil {
		return nil, views.SummaryTurns{}, err
	}
	r.page.Tab, summary.Changes = "summary", changes.Changes
	turns := summary.Page(0)
	return summary, turns, r.load(turns.Needs())
}
