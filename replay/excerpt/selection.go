package excerpt

import (
	"fmt"
	"strconv"
	"strings"
)

// Content is how much of each turn a selection holds.
type Content string

// The levels of content, each of which holds the one before.
const (
	// Messages is prompts and agent prose, with questions and plans.
	Messages Content = "messages"
	// Work adds tool calls, diffs and their status.
	Work Content = "work"
	// All adds output, thinking, images and subagents.
	All Content = "all"
)

// ParseContent reads a level's name.
func ParseContent(name string) (Content, error) {
	if content := Content(name); content == Messages || content == Work || content == All {
		return content, nil
	}
	return "", fmt.Errorf("content %q is not one of messages, work or all", name)
}

// Range is a run of turns as the header counts them, from 1. The zero Range is
// every turn, and a Last of 0 runs to the end.
type Range struct{ First, Last int }

// ParseRange reads "", "3", "2-5" or "2-".
func ParseRange(text string) (Range, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Range{}, nil
	}
	first, last, dashed := strings.Cut(text, "-")
	if !dashed {
		last = first
	}
	var r Range
	var err error
	if r.First, err = turnNumber(first); err == nil && last != "" {
		r.Last, err = turnNumber(last)
	}
	if err != nil {
		return Range{}, fmt.Errorf("turns %q: write a turn or a range, counting from 1, such as 3, 2-5 or 2-", text)
	}
	if err := r.check(); err != nil {
		return Range{}, err
	}
	return r, nil
}

func turnNumber(text string) (int, error) {
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err == nil && n == 0 {
		err = strconv.ErrRange
	}
	return int(n), err
}

// String writes the range as ParseRange reads it.
func (r Range) String() string {
	switch {
	case r.every():
		return ""
	case r.Last == 0:
		return fmt.Sprintf("%d-", r.First)
	case r.Last == r.First:
		return strconv.Itoa(r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

func (r Range) every() bool { return r == Range{} }

func (r Range) check() error {
	switch {
	case r.every():
	case r.First < 1:
		return fmt.Errorf("turns %q: turns count from 1", r)
	case r.Last != 0 && r.Last < r.First:
		return fmt.Errorf("turns %q: the range ends before it starts", r)
	}
	return nil
}

// Selection says what of a session to keep.
type Selection struct {
	Turns Range
	// Content is Work if empty.
	Content Content
	// KeepRewound keeps all that was withdrawn, and KeepDoubtful only the turns that may have been.
	KeepRewound, KeepDoubtful bool
	// Pin, from an earlier Report, holds Turns to the turns that it meant then.
	// It is ignored if it was made for another range.
	Pin Pin
	// FinishedOnly leaves out the steps that the agent is still writing, for a link that follows the session.
	FinishedOnly bool
	// Title, if set, replaces the session's, unless it was made from a turn that has been withdrawn since.
	Title string
}

// Everything leaves out raw records alone.
var Everything = Selection{Content: All, KeepRewound: true}
