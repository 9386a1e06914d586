package views

import (
	"context"
	"io"
	"time"

	"github.com/a-h/templ"

	"turnfold/replay"
)

// exportHighlightBytes bounds the tool code that one export highlights, which is its slowest part.
const exportHighlightBytes = 256 << 10

// wholePage is the state of one self-contained page.
type wholePage struct {
	highlighted int
	subagents   replay.SubagentIndex
	drawn       map[*replay.Played]bool
	anchors     map[*replay.Session]map[uint64]string
}

// writeHTML writes one file that needs no script and requests nothing.
func (e Export) writeHTML(ctx context.Context, w io.Writer) error {
	page := &wholePage{subagents: e.IndexSubagents(), drawn: map[*replay.Played]bool{}, anchors: map[*replay.Session]map[uint64]string{}}
	renderer := page.renderer(e.Played, e.clock, false)
	for _, subagent := range e.Subagents {
		renderer.Subagents = append(renderer.Subagents, Subagent{Session: &subagent.Session, played: subagent})
	}
	renderer.PriceTurns(e.Turns, e.Spending(), e.price)
	return renderer.exportPage(e.Played, e.cost, e.Note).Render(ctx, w)
}

func (e *wholePage) renderer(played *replay.Played, clock Clock, nested bool) *Renderer {
	s := &Renderer{
		Session: &played.Session, Display: played.Display(time.Time{}, replay.Answers), Clock: clock,
		played: played, Nested: nested, export: e,
	}
	e.anchors[s.Session] = map[uint64]string{}
	for _, turn := range played.Turns {
		for i, step := range turn.Steps {
			if step.Kind == replay.Call && !step.Withheld {
				e.anchors[s.Session][step.Key] = "#" + s.StepID(StepPlace(turn, i))
			}
		}
	}
	return s
}

// turnsOf draws a subagent's turns the first time that a call leads to it.
func (e *wholePage) turnsOf(parent *Renderer, subagent *Subagent) templ.Component {
	if e.drawn[subagent.played] {
		return templ.NopComponent
	}
	e.drawn[subagent.played] = true
	s := e.renderer(subagent.played, parent.Clock, true)
	s.Subagents = parent.Subagents
	return s.Turns(s.Window(subagent.played.Turns))
}

func (e *wholePage) anchorOf(s *Renderer, callID string) string {
	return e.anchors[s.Session][replay.KeyOf(callID)]
}
