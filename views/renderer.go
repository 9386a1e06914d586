package views

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"turnfold/replay"
)

// Renderer is what it takes to draw any part of one session.
type Renderer struct {
	Session *replay.Session
	Display replay.Display
	Clock   Clock
	// Events holds at least those that Needs asked for.
	Events replay.Events
	// Base is the session's URL. An export has none, and holds everything in place.
	Base      string
	Subagents []Subagent
	// Focus is a step to show open, inside its open fold.
	Focus Place
	// Sought is a phrase in that step, which is shown however far down it is.
	Sought string
	// Whole says that long text is not cut short.
	Whole bool
	// Nested says that the turns are a subagent's, inside another session's page.
	Nested bool
	// Following says that the session is a snapshot which is being kept up to date.
	Following bool

	// costs holds what the turns cost, by position.
	costs map[int]replay.Cost
	// proseDrawn is how much of prosePerResponse is spent.
	proseDrawn int
	export     *wholePage
	// played, if set, has every event.
	played *replay.Played
	// depth counts the subagents that an export has drawn around these turns.
	depth int
}

// Subagent is a session that this one started.
type Subagent struct {
	*replay.Session
	Base   string
	played *replay.Played
}

// Place is a step of a turn. Its Address is the step's position in Steps or,
// after a letter, in one of the turn's other lists.
type Place struct {
	Turn    *replay.Turn
	Address string
}

func placeOf(turn *replay.Turn, list string, i int) Place { return Place{turn, list + itoa(i)} }

// StepPlace is the place of one of a turn's Steps.
func StepPlace(turn *replay.Turn, i int) Place { return placeOf(turn, "", i) }

func (p Place) lists() map[string][]replay.Step {
	return map[string][]replay.Step{"": p.Turn.Steps, "o": p.Turn.Openers, "u": p.Turn.Outputs, "l": p.Turn.Lead}
}

// PlaceHolding finds the step that the event at seq is part of. Its Address is empty if there is none.
func PlaceHolding(turn *replay.Turn, seq int) Place {
	for list, steps := range (Place{Turn: turn}).lists() {
		if i := slices.IndexFunc(steps, func(s replay.Step) bool { return s.Holds(seq) }); i >= 0 {
			return placeOf(turn, list, i)
		}
	}
	return Place{Turn: turn}
}

// Step returns the step, or nil if the address names none.
func (p Place) Step() *replay.Step {
	if p.Turn == nil {
		return nil
	}
	digits := strings.TrimLeft(p.Address, "oul")
	steps := p.Turn.Steps
	if digits != p.Address {
		steps = p.lists()[strings.TrimSuffix(p.Address, digits)]
	}
	if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(steps) {
		return &steps[i]
	}
	return nil
}

func (s *Renderer) content(p Place) *replay.Content {
	return new(s.contents().Content(p.Step()))
}

func (s *Renderer) contents() replay.Contents {
	if s.played != nil {
		return s.played.Events
	}
	return s.Events
}

func (s *Renderer) focused(p Place) bool {
	return s.Focus.Turn != nil && s.Focus.Turn.ID == p.Turn.ID && s.Focus.Address == p.Address
}

// focusedStep is the position of the focus among the turn's Steps, or -1.
func (s *Renderer) focusedStep(turn *replay.Turn) int {
	i, err := strconv.Atoi(s.Focus.Address)
	if err != nil || s.Focus.Turn == nil || s.Focus.Turn.ID != turn.ID {
		return -1
	}
	return i
}

// focusIn is the position of the focus among the fold's steps, or -1.
func (s *Renderer) focusIn(turn *replay.Turn, fold *replay.Fold) int {
	return slices.Index(fold.Steps, s.focusedStep(turn))
}

func (s *Renderer) served() bool { return s.export == nil }

// id keeps a subagent's element ids apart from those of the page around it.
func (s *Renderer) id(kind string, parts ...string) string {
	id := kind + "-" + strings.Join(parts, "-")
	if s.Nested {
		id += "-" + strconv.FormatUint(replay.KeyOf(s.Session.ID), 36)
	}
	return id
}

// StepID is the id of a step's element.
func (s *Renderer) StepID(p Place) string { return s.id("step", p.Turn.ID, p.Address) }

// URL is an address under the session's, with pairs of query names and values.
func (s *Renderer) URL(path string, pairs ...string) string {
	return withQuery(s.Base+path, pairs...)
}

// part is the URL of a fragment, which must be laid out as the page around it was.
func (s *Renderer) part(path string, pairs ...string) string {
	return s.URL(path, append(pairs, "view", string(s.Display.Density), "nested", when(s.Nested, "1"))...)
}

func withQuery(path string, pairs ...string) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Set(pair[0], pair[1])
		}
	}
	return path + when(len(query) > 0, "?"+query.Encode())
}

func stepPath(p Place) string { return "/turns/" + p.Turn.ID + "/steps/" + p.Address }

// PlaceURL opens the session at base on a turn or, given a step's address, on that step, open and in view.
// Every link to a place is made here. Pairs are further query names and values.
func PlaceURL(base, turnID, address string, pairs ...string) string {
	anchor := "#turn-" + turnID
	if address != "" {
		anchor = "#step-" + turnID + "-" + address
	}
	return withQuery(base, append(pairs, "turn", turnID, "step", address)...) + anchor
}

// Permalink is the PlaceURL of one of the session's turns or steps. In an export, it is a fragment.
func (s *Renderer) Permalink(p Place, pairs ...string) string {
	switch {
	case s.served():
		return PlaceURL(s.Base, p.Turn.ID, p.Address, pairs...)
	case p.Address != "":
		return "#" + s.StepID(p)
	}
	return "#" + s.id("turn", p.Turn.ID)
}

// path shortens a path that is inside the session's folder.
func (s *Renderer) path(path string) string {
	for _, separator := range []string{"/", `\`} {
		if rest, inside := strings.CutPrefix(path, s.Session.Dir+separator); inside && s.Session.Dir != "" {
			return rest
		}
	}
	return path
}

func (s *Renderer) subagentOf(call *replay.Content) *Subagent {
	shown := func(i int) bool { return s.Subagents[i].AllTurns > 0 && s.Subagents[i].ID != s.Session.ID }
	if !s.served() {
		started := s.export.subagents.StartedBy(call)
		if at := slices.IndexFunc(started, shown); at >= 0 {
			return &s.Subagents[started[at]]
		}
		return nil
	}
	for i, subagent := range s.Subagents {
		if shown(i) && subagent.StartedBy(call) {
			return &s.Subagents[i]
		}
	}
	return nil
}

// subagentAnswers says that the call's result adds nothing to its subagent's own turns.
func (s *Renderer) subagentAnswers(call *replay.Content) bool {
	subagent := s.subagentOf(call)
	return subagent != nil && (subagent.QuietState == replay.Answered || call.Outcome.Background)
}
