package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/views"
)

// turnsPerScan is how many turns a search for one of them reads at a time.
const turnsPerScan = 200

func (r *sessionRequest) goTo(address string) reply {
	return reply{send: func() error { return r.Redirect(http.StatusSeeOther, address) }}
}

// goToTurn opens the session at the turn with a number, as the header counts, or at the nearest that there is.
func goToTurn(r *sessionRequest) (reply, error) {
	wanted := number(strings.TrimSpace(r.QueryParam("number")))
	wanted = min(wanted, r.page.TurnsBefore+r.page.Turns)
	// No turn's position is below its number.
	for from := max(wanted-r.page.TurnsBefore-1, 0); from < r.page.AllTurns; from += turnsPerScan {
		outlines, err := r.chat.Outlines(from, from+turnsPerScan)
		if err != nil {
			return reply{}, err
		}
		if i := slices.IndexFunc(outlines, func(o replay.Outline) bool { return o.Number >= wanted && !o.Abandoned }); i >= 0 {
			return r.goTo(views.PlaceURL(r.renderer.Base, outlines[i].ID, "")), nil
		}
	}
	return r.goTo(r.renderer.Base), nil
}

// goToCall opens the session at the call that started a task.
func goToCall(r *sessionRequest) (reply, error) {
	place, err := callWithID(r.chat, r.QueryParam("id"))
	if err != nil || place.Turn == nil {
		return reply{}, cmp.Or[error](err, &db.Refusal{Reason: "the call that started this task is not in this transcript"})
	}
	return r.goTo(r.renderer.Permalink(place)), nil
}

// callWithID returns no turn if there is no such call.
func callWithID(chat library.Chat, id string) (views.Place, error) {
	ledgers, err := chat.Ledgers()
	if err != nil || id == "" {
		return views.Place{}, err
	}
	key := replay.KeyOf(id)
	for _, ledger := range ledgers {
		for _, call := range slices.Backward(ledger.Calls) {
			if call.Key != key {
				continue
			}
			turns, err := chat.Turns(call.Turn, call.Turn+1)
			if err != nil || len(turns) == 0 {
				return views.Place{}, err
			}
			return views.StepPlace(turns[0], call.Step), nil
		}
	}
	return views.Place{}, nil
}

// startURL leads from a subagent to the call that started it in the session at base.
func startURL(base string, subagent *replay.Session) string {
	return base + "/start?of=" + sessionChat{session: subagent}.slug()
}

// goToStart opens the call that started a subagent, in the session or in another of its subagents.
func goToStart(r *sessionRequest) (reply, error) {
	subagents, err := r.ownSubagents()
	i := slices.IndexFunc(subagents, func(s editor) bool { return s.slug() == r.QueryParam("of") })
	if err != nil || i < 0 {
		return r.goTo(r.renderer.Base), err
	}
	started := subagents[i].session
	own := editor{sessionChat: sessionChat{r.page.Session, r.chat}, base: r.renderer.Base}
	callers := append([]editor{own}, slices.Delete(subagents, i, i+1)...)
	for _, caller := range callers {
		place, err := caller.callThatStarted(started)
		if err != nil {
			return reply{}, err
		}
		if place.Turn != nil {
			return r.goTo(views.PlaceURL(caller.base, place.Turn.ID, place.Address)), nil
		}
	}
	return r.goTo(r.renderer.Base), nil
}

// callThatStarted returns no turn if the call is not this member's.
func (m sessionChat) callThatStarted(subagent *replay.Session) (views.Place, error) {
	if place, err := callWithID(m.chat, subagent.CallID); err != nil || place.Turn != nil {
		return place, err
	}
	for from := 0; from < m.session.AllTurns; from += turnsPerScan {
		turns, err := m.chat.Turns(from, from+turnsPerScan)
		if err != nil {
			return views.Place{}, err
		}
		for _, turn := range turns {
			for i := range turn.Steps {
				step := &turn.Steps[i]
				if step.Tool != replay.ToolSubagent {
					continue
				}
				events, err := m.chat.Events(step.Seqs())
				if err != nil || subagent.StartedBy(new(events.Content(step))) {
					return views.StepPlace(turn, i), err
				}
			}
		}
	}
	return views.Place{}, nil
}

// goToEvent opens the session at a search hit.
func goToEvent(r *sessionRequest) (reply, error) {
	turn, err := r.chat.TurnHolding(number(r.QueryParam("seq")))
	if err != nil {
		return r.goTo(r.renderer.Base), db.IgnoreNotFound(err)
	}
	return r.goTo(r.renderer.Permalink(views.PlaceHolding(turn, number(r.QueryParam("seq"))), "q", r.QueryParam("q"))), nil
}
