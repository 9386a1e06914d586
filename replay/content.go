package replay

import (
	"cmp"
	"strings"
)

// Events holds some of a session's events by position.
type Events map[int]*Event

// Contents is Events or an IndexedLog.
type Contents interface {
	Content(*Step) Content
}

// Content is a step's events, merged.
type Content struct {
	// ID is the first event's.
	ID string
	// Text and Images are a call's output, and any other step's own.
	Text    string
	Images  []Image
	Tool    Tool
	Outcome Outcome
	Task    TaskInfo
	// Permission and Decision are a call's, if it had to ask.
	Permission, Decision *Event
	// Withheld says that a share leaves the step out, and OutputWithheld only a call's output.
	Withheld, OutputWithheld bool
}

// Seqs lists the positions of the step's events.
func (s *Step) Seqs() []int { return append([]int{s.Seq}, s.More...) }

// Content merges those of the step's events that are at hand.
func (events Events) Content(step *Step) Content {
	return contentOf(step, func(seq int) *Event { return events[seq] })
}

func contentOf(step *Step, at func(seq int) *Event) Content {
	var c Content
	texts := make([]string, 0, 1)
	for _, seq := range step.Seqs() {
		e := at(seq)
		if e == nil {
			continue
		}
		c.ID = cmp.Or(c.ID, e.ID)
		if e.Kind == Result {
			c.OutputWithheld = e.Withheld
		} else if e.Withheld {
			c.Withheld = true
		}
		c.Tool.update(e.Tool)
		switch e.Kind {
		case Call:
			continue
		case Permission:
			c.Permission = e
			continue
		case Decision:
			c.Decision = e
			continue
		default:
		}
		if e.Join != Append {
			texts, c.Images = texts[:0], nil
		}
		texts, c.Images = append(texts, e.Text), append(c.Images, e.Images...)
		if e.Outcome != nil {
			c.Outcome = *e.Outcome
		}
		if e.Task != nil {
			c.Task = *e.Task
		}
	}
	c.Text = strings.Join(texts, "")
	if len(c.Outcome.Diffs) > 0 {
		c.Tool.Diffs = c.Outcome.Diffs
	}
	return c
}

func (t *Tool) update(by *Tool) {
	if by == nil {
		return
	}
	t.Name, t.Kind = cmp.Or(by.Name, t.Name), cmp.Or(by.Kind, t.Kind)
	t.Target, t.Purpose = cmp.Or(by.Target, t.Target), cmp.Or(by.Purpose, t.Purpose)
	t.Body, t.Input = cmp.Or(by.Body, t.Body), cmp.Or(by.Input, t.Input)
	t.Dir, t.Keeps = cmp.Or(by.Dir, t.Dir), cmp.Or(by.Keeps, t.Keeps)
	t.NoResult = t.NoResult || by.NoResult
	if len(by.Diffs) > 0 {
		t.Diffs = by.Diffs
	}
	if len(by.Todos) > 0 {
		t.Todos = by.Todos
	}
	if len(by.Questions) > 0 {
		t.Questions = by.Questions
	}
}
