package views

import (
	"slices"
	"strings"

	"turnfold/replay"
	"turnfold/replay/work"
	"turnfold/views/markup"
)

// Each row reads a message, so a very long session lists its turns in pages.
const summaryTurnsPerPage = 100

// SummaryTurns is a page of a summary's turns.
type SummaryTurns struct {
	Turns []replay.Layout
	// Next is the position that the next page starts at, or 0.
	Next int
}

// Page lays out the turns from a position on. It leaves out commands that the agent had no part in.
func (s *Summary) Page(from int) (page SummaryTurns) {
	for _, turn := range s.Turns[min(from, len(s.Turns)):] {
		if len(page.Turns) == summaryTurnsPerPage {
			page.Next = turn.N
			break
		}
		if layout := turn.LayOut(s.Display); layout.State != replay.Local {
			page.Turns = append(page.Turns, layout)
		}
	}
	return page
}

// Needs lists the events that drawing the page takes.
func (page SummaryTurns) Needs() (seqs []int) {
	for i := range page.Turns {
		r := &page.Turns[i]
		seqs = append(seqs, StepNeeds(r.Turn, []int{lastWord(r)})...)
		if r.State == replay.Failed {
			seqs = append(seqs, r.EndSeq)
		}
	}
	return seqs
}

// lastWord is the message that best says how a turn ended, or -1.
func lastWord(r *replay.Layout) int {
	if len(r.Closing) > 0 {
		return r.Closing[0]
	}
	for i, step := range slices.Backward(r.Steps) {
		if step.Kind == replay.Message {
			return i
		}
	}
	return -1
}

func (s *Renderer) gist(r *replay.Layout) string {
	if i := lastWord(r); i >= 0 && r.State != replay.Failed {
		return replay.Label(markup.Opening(s.content(StepPlace(r.Turn, i)).Text))
	}
	return ""
}

// shortEnding is endingText for a line that has little room.
func (s *Renderer) shortEnding(r *replay.Layout) string {
	switch r.State {
	case replay.NoClosing:
		return "No closing message."
	case replay.Empty:
		return "No output."
	case replay.CutOff:
		return "Cut off."
	case replay.Interrupted:
		return "Interrupted."
	default:
		return replay.Label(s.endingText(r))
	}
}

func openerLine(turn *replay.Turn) string {
	switch {
	case turn.Opener == replay.ByTask:
		return strings.TrimSuffix("Task: "+turn.Label, ": ")
	case turn.Opener == replay.ByNothing:
		return "The prompt was not recorded"
	case turn.Label == "":
		return "A prompt with no text"
	}
	return turn.Label
}

// linkedMark is a mark and the step that it stands for.
type linkedMark struct {
	mark
	step int
}

// turnFacts is what a turn did.
type turnFacts struct {
	added, removed int
	// firstEdit is a position in Steps, or -1.
	firstEdit int
	marks     []linkedMark
}

func factsOf(turn *replay.Turn) turnFacts {
	facts := turnFacts{firstEdit: -1}
	deeds, at := map[work.Kind][]work.Deed{}, map[work.Kind][]int{}
	// One turn can have thousands, and a deed is large to copy as a list grows.
	counts := map[work.Kind]int{}
	for _, deed := range turn.Deeds() {
		counts[deed.Kind]++
	}
	for kind, count := range counts {
		deeds[kind] = make([]work.Deed, 0, count)
	}
	for i := range turn.Steps {
		step := &turn.Steps[i]
		for _, change := range step.Changes {
			facts.added, facts.removed = facts.added+change.Added, facts.removed+change.Removed
			if facts.firstEdit < 0 {
				facts.firstEdit = i
			}
		}
		for _, deed := range step.Deeds {
			if !deed.IsCheck() || deed.Result != "" {
				deeds[deed.Kind], at[deed.Kind] = append(deeds[deed.Kind], deed), append(at[deed.Kind], i)
			}
		}
		if step.Kind == replay.Compaction && !slices.ContainsFunc(facts.marks, func(m linkedMark) bool { return m.class == "" }) {
			facts.marks = append(facts.marks, linkedMark{mark{text: "Compacted"}, i})
		}
	}
	for _, kind := range []work.Kind{work.Build, work.Lint, work.Test, work.Commit, work.PullRequest} {
		for _, m := range marksOf(deeds[kind]) {
			shown := work.StandingFailure(deeds[kind], kind)
			if shown < 0 {
				shown = len(at[kind]) - 1
			}
			// A passing build or lint is not worth the room.
			if m.class != string(work.Passed) || kind == work.Test {
				facts.marks = append(facts.marks, linkedMark{m, at[kind][shown]})
			}
		}
	}
	return facts
}
