package views

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"turnfold/replay"
	"turnfold/replay/ask"
)

// exportDocument is turnfold/1. Reading it back takes only its head, events and subagents.
type exportDocument struct {
	Format string `json:"format"`
	replay.Head
	Title   string               `json:"title"`
	Totals  Totals               `json:"totals"`
	Work    exportWork           `json:"work"`
	Turns   streamed[exportTurn] `json:"turns"`
	Skipped skippedRecords       `json:"skipped"`
	exportEvents
}

// exportEvents and exportSubagent spell a replay.Transcript.
type exportEvents struct {
	Events    streamed[*replay.Event] `json:"events"`
	Subagents []exportSubagent        `json:"subagents,omitempty"`
}

type exportSubagent struct {
	replay.Head
	exportEvents
}

func eventsOf(session *replay.Played) exportEvents {
	all := exportEvents{Events: streamed[*replay.Event]{session.Events.Len(), session.Events.At}}
	for _, subagent := range session.Subagents {
		all.Subagents = append(all.Subagents, exportSubagent{subagent.Recorded, eventsOf(subagent)})
	}
	return all
}

// streamed is an array whose items are made one at a time.
type streamed[T any] struct {
	length int
	item   func(i int) T
}

// MarshalJSONTo implements json.MarshalerTo.
func (s streamed[T]) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for i := range s.length {
		if err := json.MarshalEncode(out, s.item(i)); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

// Totals is the header in JSON. What is unknown is null.
type Totals struct {
	Turns   int      `json:"turns"`
	Tokens  *int64   `json:"tokens"`
	CostUSD *float64 `json:"cost_usd"`
}

// NewTotals leaves the cost unknown if any model has no price.
func NewTotals(turns int, cost replay.Cost) Totals {
	totals := Totals{Turns: turns}
	if cost.Tokens > 0 {
		totals.Tokens = &cost.Tokens
	}
	if cost.Priced && len(cost.Unpriced) == 0 {
		totals.CostUSD = &cost.USD
	}
	return totals
}

type skippedRecords struct {
	Damaged int `json:"damaged"`
	Unknown int `json:"unknown"`
}

type exportTurn struct {
	ID     string `json:"id"`
	Opener struct {
		Kind replay.OpenerKind `json:"kind"`
		Text string            `json:"text"`
	} `json:"opener"`
	State     replay.State  `json:"state"`
	Abandoned bool          `json:"abandoned"`
	Folds     []exportFold  `json:"folds"`
	Closing   *string       `json:"closing"`
	Asks      bool          `json:"asks"`
	Notice    *exportNotice `json:"notice"`
}

type exportFold struct {
	ToolCalls int `json:"tool_calls"`
	Messages  int `json:"messages"`
	Failed    int `json:"failed"`
}

type exportNotice struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (e Export) writeJSON(w io.Writer) error {
	display := e.Display(Clock{}.Time, replay.Answers)
	turn := func(i int) exportTurn { return describeTurn(e.Turns[i].LayOut(display), e.Events) }
	document := exportDocument{
		Format: replay.ExportFormat, Head: e.Recorded, Title: e.Title, Totals: NewTotals(e.Summary.Turns, e.cost),
		Turns: streamed[exportTurn]{len(e.Turns), turn}, Skipped: skippedRecords{e.Damaged, e.Unknown},
		Work: describeWork(e.Played), exportEvents: eventsOf(e.Played),
	}
	// Version 1 semantics make omitempty skip zeros, as the stored form does.
	omitZeros := jsonv1.OmitEmptyWithLegacySemantics(true)
	return json.MarshalWrite(w, &document, jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true), omitZeros)
}

func describeTurn(r replay.Layout, events replay.Contents) exportTurn {
	turn := exportTurn{ID: r.ID, State: r.State, Abandoned: r.Abandoned}
	if turn.Opener.Kind = r.Opener; len(r.Openers) > 0 {
		turn.Opener.Text = events.Content(&r.Openers[0]).Text
	}
	for _, fold := range r.Folds() {
		if fold.ToolCalls+fold.Messages > 0 {
			turn.Folds = append(turn.Folds, exportFold{fold.ToolCalls, fold.Messages, fold.Failed})
		}
	}
	if r.State == replay.Answered {
		turn.Closing = new(r.ClosingText(events))
		turn.Asks = ask.Of(*turn.Closing) != ""
	}
	if r.Notice != nil {
		turn.Notice = &exportNotice{r.Notice.ID, r.Notice.Command + r.Notice.Advice}
	}
	return turn
}
