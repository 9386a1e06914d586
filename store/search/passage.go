package search

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/chunk"
	"turnfold/store/search/query"
	"turnfold/store/search/words"
)

// class is which of a chunk's documents a text is in. They weigh differently in ranking.
type class int

const (
	asked class = iota
	said
	edited
	worked
	// classes counts those of a chunk. A title is in none.
	classes
	titled = classes
)

// passage is the searchable text of one event, with any that continue it.
type passage struct {
	seq   int
	kind  replay.Kind
	class class
	// lines are its pieces, each of which starts a line. Only a query has them joined in text.
	lines []string
	text  string
	// isMarkdown says that a page shows other text than this.
	isMarkdown bool
}

func classOf(kind replay.Kind) class {
	switch kind {
	case replay.Prompt, replay.Shell, replay.Rejection:
		return asked
	case replay.Message, replay.Task, replay.End:
		return said
	default:
		return worked
	}
}

// field is the part of a session that in: knows a passage as.
func (p passage) field() query.Field {
	switch {
	case p.class == asked:
		return query.Prompt
	case p.kind == replay.Thinking:
		return query.Thinking
	case p.kind == replay.Call || p.kind == replay.Permission:
		return query.Input
	case p.kind == replay.Result || p.kind == replay.Output:
		return query.Output
	default:
		return query.Message
	}
}

// passagesOf gives nothing for a damaged chunk, so that one session cannot stop a search. Opening the session mends it.
func passagesOf(c store.Chunk) []passage {
	var found []passage
	var lines []string
	continued := map[int][]string{}
	_ = c.Each(func(record chunk.Record) error {
		e := record.Event
		if e.Tool != nil && e.Tool.Kind == replay.ToolEdit {
			found = append(found, passage{seq: record.Seq, kind: e.Kind, class: edited, lines: editedPaths(e.Tool)})
		}
		start := len(lines)
		if lines = appendSearchable(lines, e); len(lines) == start {
			return nil
		}
		if i := continuedBy(e, found); i >= 0 {
			continued[i] = append(continued[i], strings.Join(lines[start:], "\n"))
			return nil
		}
		found = append(found, passage{seq: record.Seq, kind: e.Kind, class: classOf(e.Kind), lines: lines[start:], isMarkdown: isMarkdown(e)})
		return nil
	})
	for i, rest := range continued {
		found[i].lines = []string{strings.Join(found[i].lines, "\n") + strings.Join(rest, "")}
	}
	return found
}

// continuedBy finds the passage that an event goes on with, or returns -1.
func continuedBy(e *replay.Event, found []passage) int {
	for i := len(found) - 1; e.Join == replay.Append && i >= 0; i-- {
		if found[i].kind == e.Kind {
			return i
		}
		// Only prose goes on across other steps.
		if e.Kind != replay.Message && e.Kind != replay.Thinking {
			break
		}
	}
	return -1
}

const (
	// A text longer than longestPassage is looked through in stretches, since that takes two copies of each.
	longestPassage = 1 << 20
	// passageOverlap is far more than any phrase that is typed.
	passageOverlap = 16 << 10
)

// appendJoined appends the passage with its text, in several stretches if that is very long.
func (p passage) appendJoined(joined []passage) []passage {
	rest := strings.Join(p.lines, "\n")
	for p.lines = nil; len(rest) > 2*longestPassage; {
		next := words.CutAfter(rest, longestPassage)
		p.text = rest[:words.CutAfter(rest, next+passageOverlap)]
		joined, rest = append(joined, p), rest[next:]
	}
	p.text = rest
	return append(joined, p)
}

func isMarkdown(e *replay.Event) bool {
	return e.Kind == replay.Message || e.Kind == replay.Thinking || e.Kind == replay.Compaction || e.Tool != nil && e.Tool.Body != ""
}

func editedPaths(tool *replay.Tool) []string {
	paths := []string{tool.Target}
	for _, diff := range tool.Diffs {
		paths = append(paths, diff.Path)
	}
	return slices.Compact(paths)
}

func appendSearchable(lines []string, e *replay.Event) []string {
	if e.Kind == replay.Dropped || e.Kind == replay.Unknown || e.Kind == replay.Damaged || e.Kind == replay.Decision {
		return lines
	}
	add := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				lines = append(lines, text)
			}
		}
	}
	add(e.Text)
	if e.Kind == replay.Result && isJSON(e.Text) && strings.Contains(e.Text, `\`) {
		addValues(e.Text, add)
	}
	if e.Task != nil {
		add(e.Task.Result)
	}
	if e.Outcome != nil {
		for _, answer := range e.Outcome.Answers {
			add(answer.Text)
		}
		for _, diff := range e.Outcome.Diffs {
			add(diff.Patch, diff.Old, diff.New)
		}
	}
	if tool := e.Tool; tool != nil {
		add(tool.Name, tool.Target, tool.Purpose, tool.Body)
		addValues(tool.Input, add)
		for _, diff := range tool.Diffs {
			add(diff.Patch, diff.Old, diff.New)
			if diff.Path != tool.Target {
				add(diff.Path)
			}
		}
		for _, todo := range tool.Todos {
			add(todo.Text)
		}
		for _, question := range tool.Questions {
			add(question.Text)
			for _, option := range question.Options {
				add(option.Label, option.Description)
			}
		}
	}
	return lines
}

func isJSON(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// addValues takes JSON apart, since an escape such as \n would join the word after it.
func addValues(input string, add func(...string)) {
	if !isJSON(input) {
		add(input)
		return
	}
	for len(input) > 0 {
		start := strings.IndexAny(input, `"0123456789`)
		if start < 0 {
			return
		}
		value := gjson.Parse(input[start:])
		add(value.String())
		input = input[start+max(len(value.Raw), 1):]
	}
}
