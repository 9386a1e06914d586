package handlers

import (
	"cmp"
	"net/http"
	"slices"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/views"
)

func (v *visit) layout() (*replay.Layout, error) {
	turn, err := v.book.turn(v.Param("turn"))
	if err != nil {
		return nil, err
	}
	return new(turn.LayOut(v.renderer.Display)), nil
}

func showRows(v *visit) (reply, error) {
	r, err := v.layout()
	if err != nil {
		return reply{}, err
	}
	span := v.renderer.RowSpan(r, number(v.QueryParam("from")))
	if err := v.load(v.renderer.RowNeeds(r, span)); err != nil {
		return reply{}, err
	}
	return v.fragment(v.renderer.Rows(r, span), r.Turn)
}

func showFold(v *visit) (reply, error) {
	r, err := v.layout()
	if err != nil {
		return reply{}, err
	}
	folds, n := r.Folds(), number(v.Param("fold"))
	if n >= len(folds) {
		return reply{}, store.ErrNotFound
	}
	span := views.StepSpan(folds[n], number(v.QueryParam("from")))
	if err := v.load(views.StepNeeds(r.Turn, folds[n].Steps[span.From:span.Until])); err != nil {
		return reply{}, err
	}
	return v.fragment(v.renderer.Steps(r.Turn, folds[n], span), r.Turn)
}

// place loads the step that the URL names.
func (v *visit) place() (views.Place, replay.Content, error) {
	turn, err := v.book.turn(v.Param("turn"))
	place := views.Place{Turn: turn, Address: v.Param("step")}
	if err == nil && place.Step() == nil {
		err = store.ErrNotFound
	}
	if err == nil {
		err = v.load(place.Step().Seqs())
	}
	if err != nil {
		return place, replay.Content{}, err
	}
	return place, v.renderer.Events.Content(place.Step()), nil
}

func showStep(v *visit) (reply, error) {
	place, content, err := v.place()
	if err == nil && (content.Tool.Kind == replay.ToolSubagent || content.Outcome.Subagent != "") {
		err = v.loadSubagents()
	}
	if err != nil {
		return reply{}, err
	}
	v.renderer.Whole = v.QueryParam("whole") != ""
	return v.fragment(v.renderer.Body(place), place.Turn)
}

func sendRaw(v *visit) (reply, error) {
	_, content, err := v.place()
	text, known := views.RawField(&content, v.QueryParam("field"))
	if err == nil && !known {
		err = store.ErrNotFound
	}
	return reply{send: func() error { return v.String(http.StatusOK, text) }}, err
}

func sendImage(v *visit) (reply, error) {
	_, content, err := v.place()
	if err != nil {
		return reply{}, err
	}
	n := number(v.Param("image"))
	if n >= len(content.Images) || views.ImageType(content.Images[n]) == "" {
		return reply{}, store.ErrNotFound
	}
	image := content.Images[n]
	return reply{send: func() error { return v.Blob(http.StatusOK, views.ImageType(image), image.Data) }}, nil
}

func (v *visit) goTo(address string) reply {
	return reply{send: func() error { return v.Redirect(http.StatusSeeOther, address) }}
}

// goToCall opens the session at the call that started a task.
func goToCall(v *visit) (reply, error) {
	ledgers, err := v.book.ledgers()
	if err != nil {
		return reply{}, err
	}
	key := replay.KeyOf(v.QueryParam("id"))
	for _, ledger := range ledgers {
		for _, call := range slices.Backward(ledger.Calls) {
			if call.Key != key {
				continue
			}
			turns, err := v.book.turns(call.Turn, call.Turn+1)
			if err != nil || len(turns) == 0 {
				return reply{}, cmp.Or(err, store.ErrNotFound)
			}
			return v.goTo(v.renderer.Permalink(views.StepPlace(turns[0], call.Step))), nil
		}
	}
	return reply{}, &store.Refusal{Reason: "the call that started this task is not in this transcript"}
}

// goToEvent opens the session at a search hit.
func goToEvent(v *visit) (reply, error) {
	stored, seq := v.book.(storedBook), number(v.QueryParam("seq"))
	turn, err := stored.view.TurnHolding(stored.session, seq)
	if err != nil {
		return v.goTo(v.renderer.Base), ignoreNotFound(err)
	}
	return v.goTo(v.renderer.Permalink(views.PlaceHolding(turn, seq), "q", v.QueryParam("q"))), nil
}
