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

// deepestSubagent bounds nesting. Browsers flatten a page that is 512 elements deep, and drawing slows with each level.
const deepestSubagent = 8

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
	if e.anchors[s.Session] != nil {
		return s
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

// turnsOf draws a subagent's turns the first time that a call leads to it. One that lies too deep is left for the end of the page.
func (e *wholePage) turnsOf(parent *Renderer, subagent *Subagent) templ.Component {
	if e.drawn[subagent.played] {
		return templ.NopComponent
	}
	s := e.renderer(subagent.played, parent.Clock, true)
	if s.Subagents, s.depth = parent.Subagents, parent.depth+1; s.depth > deepestSubagent {
		return subagentBelow(s.Permalink(Place{Turn: subagent.played.Turns[0]}))
	}
	e.drawn[subagent.played] = true
	return s.Turns(s.Window(subagent.played.Turns))
}

func (e *wholePage) anchorOf(s *Renderer, callID string) string {
	return e.anchors[s.Session][replay.KeyOf(callID)]
}
