package excerpt

import (
	"fmt"

	"turnfold/replay"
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

// Selection says what of a session to keep.
type Selection struct {
	Turns Range
	// Content is Work if empty.
	Content Content
	// Outputs names, one on each line, the calls whose output is kept whatever the Content. See Output.
	Outputs string
	// KeepRewound keeps all that was withdrawn, and KeepDoubtful only the turns that may have been.
	KeepRewound, KeepDoubtful bool
	// Pin, from an earlier Report, holds Turns to the turns that it meant then.
	// It is ignored if it was made for another range.
	Pin Pin
	// FinishedOnly leaves out the steps that the agent is still writing, for a link that follows the session.
	FinishedOnly bool
	// Title, if set, replaces the session's, unless it was made from a turn that has been withdrawn since.
	Title string
	// From and Note are the owner's name, and a word to the reader.
	From, Note string
}

// Needs is the detail that Take needs a session to be played in. Its subagents need the least.
func (s Selection) Needs() replay.Detail {
	if s.Content == All {
		return replay.TurnsOnly
	}
	return replay.WithDeeds
}

// Everything leaves out raw records alone.
var Everything = Selection{Content: All, KeepRewound: true}
