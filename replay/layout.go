package replay

import (
	"slices"
	"strings"
	"time"
)

// Density is how much of a turn stays in view.
type Density string

// The densities. Everything has the rows of Messages, with the folds open.
const (
	Answers    Density = "answers"
	Messages   Density = "messages"
	Everything Density = "everything"
)

// Display is all that a turn's look depends on besides the turn.
type Display struct {
	Live     bool
	Activity Activity
	// Frozen says that the clock is a snapshot's.
	Frozen  bool
	Surface Surface
	Density Density
}

// Layout is a turn as a reader sees it. Its ints are positions in Steps.
type Layout struct {
	*Turn
	State State
	// Reason explains CutOff.
	Reason string
	Notice *Notice
	Rows   []Row
	// Closing is the closing message's parts. It is empty unless the turn is Answered.
	Closing []int
	// LastMessage is the folded message to show dimmed, or -1.
	LastMessage int
	// Current is the call that a running turn is busy with, or -1.
	Current int
	// Permissions are the calls that wait for the user's leave.
	Permissions []int
	// Markers are the compactions after the turn's last step.
	Markers []int
}

// Row is a fold, or else the one step that stays in view.
type Row struct {
	Step int
	Fold *Fold
}

// Fold is a run of steps behind a seam.
type Fold struct {
	// N is the fold's position among the turn's folds.
	N     int
	Steps []int
	Seam
}

// Seam counts what is inside a fold.
type Seam struct {
	ToolCalls, Messages, Failed int
	Files, Added, Removed       int
	Duration                    time.Duration
	// Withheld counts the steps that a share leaves out.
	Withheld int
}

// LayOut lays the turn out. Every page, share and export goes through it.
func (t *Turn) LayOut(display Display) Layout {
	runs := t.runs()
	l := Layout{Turn: t, LastMessage: -1, Current: -1}
	l.State, l.Reason = t.stateAndReason(display.Live, runs.closing != 0)
	recorded := l.State
	l.State = display.Activity.correct(recorded)
	end := len(t.Steps)
	for end > 0 && t.Steps[end-1].Kind == Compaction {
		end--
		l.Markers = slices.Insert(l.Markers, 0, end)
	}
	allProse := display.Density == Messages || display.Density == Everything
	l.addRows(runs.of[:end], allProse)

	switch open := t.openTrailingCalls(); {
	case l.State == Empty && display.Surface == Main:
		l.Notice = t.notice()
	case l.State == Running && len(open) > 0:
		l.Current = open[0]
	case l.State == CutOff && recorded == Waiting:
		l.Reason = noResult
	case l.State == Waiting && recorded == Running:
		// The file does not say which call asks. They are put to the user in order, and a subagent asks for calls of its own.
		if n := len(open); n > 0 && t.Steps[open[n-1]].Tool != ToolSubagent {
			l.Permissions = open[n-1:]
		}
	case l.State == Waiting:
		l.Permissions = slices.DeleteFunc(open, func(i int) bool { return t.Steps[i].Status != Asking || t.Steps[i].Asks() })
		slices.Reverse(l.Permissions)
	}
	for i := range t.Steps {
		switch {
		case t.Steps[i].Kind != Message:
		case l.State == Answered && runs.of[i] == runs.closing:
			l.Closing = append(l.Closing, i)
		case l.State == NoClosing && runs.of[i] == 0 && !allProse:
			l.LastMessage = i
		}
	}
	return l
}

// runs numbers the runs of messages that stay in view.
type runs struct {
	// of gives each step's run, or 0. A step that does not break a run shares its number.
	of []int
	// closing is the last run that the agent ended on, or 0.
	closing int
}

// runs walks backwards, since a run is kept by what follows it: the end of the
// turn, an earlier stop, or a question.
func (t *Turn) runs() runs {
	found := runs{of: make([]int, len(t.Steps))}
	count, run, isAnswer, hasMessage := 1, 1, true, false
	begin := func(answer bool) {
		count++
		run, isAnswer, hasMessage = count, answer, false
	}
	for i := len(t.Steps) - 1; i >= 0; i-- {
		step := &t.Steps[i]
		if step.Ends && (run == 0 || !isAnswer) {
			begin(true)
		}
		afterStop := i > 0 && t.Steps[i-1].Ends
		switch {
		case step.Asks():
			begin(false)
			continue
		case step.Kind == Message:
			hasMessage = true
			if run != 0 && isAnswer && found.closing == 0 {
				found.closing = run
			}
		case step.Kind == Thinking, step.Kind == Compaction:
		case step.Kind == Note && !afterStop:
		case step.Kind == Task && !afterStop && !hasMessage:
		case step.Tool == ToolTodo && !afterStop && (hasMessage || !isAnswer):
		default:
			run = 0
		}
		found.of[i] = run
	}
	return found
}

func (l *Layout) addRows(runOf []int, allProse bool) {
	var folded, held []int
	folds := 0
	// A run's messages are held back so that the steps between them join the fold before it.
	flush := func() {
		if len(folded) > 0 {
			l.Rows = append(l.Rows, Row{Fold: &Fold{N: folds, Steps: folded, Seam: l.seam(folded)}})
			folds++
		}
		for _, i := range held {
			l.Rows = append(l.Rows, Row{Step: i})
		}
		folded, held = nil, nil
	}
	for i, run := range runOf {
		if len(held) > 0 && run != runOf[held[0]] {
			flush()
		}
		switch step := &l.Steps[i]; {
		case step.Asks(), step.Kind == Prompt, step.Kind == Shell, step.Kind == Message && allProse:
			held = append(held, i)
			flush()
		case step.Kind == Message && run != 0:
			held = append(held, i)
		default:
			folded = append(folded, i)
		}
	}
	flush()
}

func (t *Turn) seam(steps []int) Seam {
	var seam Seam
	files := map[string]bool{}
	start, end := t.At, int64(0)
	if first := steps[0]; first > 0 {
		start = t.Steps[first-1].Until
	}
	for _, i := range steps {
		step := &t.Steps[i]
		if step.Kind == Call {
			seam.ToolCalls++
		}
		if step.Kind == Message {
			seam.Messages++
		}
		if step.Failed() {
			seam.Failed++
		}
		if step.Withheld {
			seam.Withheld++
		}
		for _, change := range step.Changes {
			files[change.Path] = true
			seam.Added += change.Added
			seam.Removed += change.Removed
		}
		end = max(end, step.Until)
	}
	seam.Files = len(files)
	if start > 0 && end > start {
		seam.Duration = time.Duration(end-start) * time.Millisecond
	}
	return seam
}

// Folds lists the turn's folds in order.
func (l *Layout) Folds() []*Fold {
	var folds []*Fold
	for _, row := range l.Rows {
		if row.Fold != nil {
			folds = append(folds, row.Fold)
		}
	}
	return folds
}

// ClosingText is the closing message, its parts joined by a blank line.
func (l *Layout) ClosingText(events Contents) string {
	parts := make([]string, len(l.Closing))
	for i, step := range l.Closing {
		parts[i] = strings.TrimSpace(events.Content(&l.Steps[step]).Text)
	}
	return strings.Join(parts, "\n\n")
}
