package handlers

import (
	"cmp"
	"net/http"
	"slices"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/views"
)

func (r *sessionRequest) layout() (*replay.Layout, error) {
	turn, err := r.chat.Turn(r.Param("turn"))
	if err != nil {
		return nil, err
	}
	return new(turn.LayOut(r.renderer.Display)), nil
}

func showRows(r *sessionRequest) (reply, error) {
	layout, err := r.layout()
	if err != nil {
		return reply{}, err
	}
	span := r.renderer.RowSpan(layout, number(r.QueryParam("from")))
	if err := r.load(r.renderer.RowNeeds(layout, span)); err != nil {
		return reply{}, err
	}
	return r.fragment(r.renderer.Rows(layout, span), layout.Turn)
}

func showFold(r *sessionRequest) (reply, error) {
	layout, err := r.layout()
	if err != nil {
		return reply{}, err
	}
	folds, n := layout.Folds(), number(r.Param("fold"))
	if n >= len(folds) {
		return reply{}, db.ErrNotFound
	}
	span := views.StepSpan(folds[n], number(r.QueryParam("from")))
	if err := r.load(views.StepNeeds(layout.Turn, folds[n].Steps[span.From:span.Until])); err != nil {
		return reply{}, err
	}
	return r.fragment(r.renderer.Steps(layout.Turn, folds[n], span), layout.Turn)
}

// place loads the step that the URL names.
func (r *sessionRequest) place() (views.Place, replay.Content, error) {
	turn, err := r.chat.Turn(r.Param("turn"))
	place := views.Place{Turn: turn, Address: r.Param("step")}
	if err == nil && place.Step() == nil {
		err = db.ErrNotFound
	}
	if err == nil {
		err = r.load(place.Step().Seqs())
	}
	if err != nil {
		return place, replay.Content{}, err
	}
	return place, r.renderer.Events.Content(place.Step()), nil
}

func showStep(r *sessionRequest) (reply, error) {
	place, content, err := r.place()
	if err == nil && (content.Tool.Kind == replay.ToolSubagent || content.Outcome.Subagent != "") {
		err = r.loadSubagents()
	}
	if err != nil {
		return reply{}, err
	}
	r.renderer.Whole = r.QueryParam("whole") != ""
	return r.fragment(r.renderer.Body(place), place.Turn)
}

func sendRaw(r *sessionRequest) (reply, error) {
	_, content, err := r.place()
	text, known := r.renderer.RawField(&content, r.QueryParam("field"))
	if err == nil && !known {
		err = db.ErrNotFound
	}
	return reply{send: func() error { return r.String(http.StatusOK, text) }}, err
}

func sendImage(r *sessionRequest) (reply, error) {
	_, content, err := r.place()
	if err != nil {
		return reply{}, err
	}
	n := number(r.Param("image"))
	if n >= len(content.Images) || views.ImageType(content.Images[n]) == "" {
		return reply{}, db.ErrNotFound
	}
	image := content.Images[n]
	return reply{send: func() error { return r.Blob(http.StatusOK, views.ImageType(image), image.Data) }}, nil
}

func (r *sessionRequest) goTo(address string) reply {
	return reply{send: func() error { return r.Redirect(http.StatusSeeOther, address) }}
}

// goToCall opens the session at the call that started a task.
func goToCall(r *sessionRequest) (reply, error) {
	ledgers, err := r.chat.Ledgers()
	if err != nil {
		return reply{}, err
	}
	key := replay.KeyOf(r.QueryParam("id"))
	for _, ledger := range ledgers {
		for _, call := range slices.Backward(ledger.Calls) {
			if call.Key != key {
				continue
			}
			turns, err := r.chat.Turns(call.Turn, call.Turn+1)
			if err != nil || len(turns) == 0 {
				return reply{}, cmp.Or(err, db.ErrNotFound)
			}
			return r.goTo(r.renderer.Permalink(views.StepPlace(turns[0], call.Step))), nil
		}
	}
	return reply{}, &db.Refusal{Reason: "the call that started this task is not in this transcript"}
}

// goToEvent opens the session at a search hit.
func goToEvent(r *sessionRequest) (reply, error) {
	turn, err := r.chat.TurnHolding(number(r.QueryParam("seq")))
	if err != nil {
		return r.goTo(r.renderer.Base), db.IgnoreNotFound(err)
	}
	return r.goTo(r.renderer.Permalink(views.PlaceHolding(turn, number(r.QueryParam("seq"))), "q", r.QueryParam("q"))), nil
}
