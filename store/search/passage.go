package search

import (
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/chunk"
)

// The two documents of a chunk. Prose is what was said, and ranks above work.
const (
	prose = iota
	work
)

// passage is the searchable text of one event, with any that continue it.
type passage struct {
	seq   int
	kind  replay.Kind
	class int
	text  string
}

// passagesOf gives nothing for a damaged chunk, so that one session cannot stop a search. Opening the session mends it.
func passagesOf(c store.Chunk) []passage {
	var found []passage
	var parts [][]string
	_ = c.Each(func(record chunk.Record) error {
		e := record.Event
		text, class := searchable(e)
		if text == "" {
			return nil
		}
		for i := len(found) - 1; e.Join == replay.Append && i >= 0; i-- {
			if found[i].kind == e.Kind {
				parts[i] = append(parts[i], text)
				return nil
			}
			// Only prose goes on across other steps.
			if e.Kind != replay.Message && e.Kind != replay.Thinking {
				break
			}
		}
		found, parts = append(found, passage{seq: record.Seq, kind: e.Kind, class: class}), append(parts, []string{text})
		return nil
	})
	for i := range found {
		found[i].text = strings.Join(parts[i], "")
	}
	return found
}

func searchable(e *replay.Event) (text string, class int) {
	var parts []string
	add := func(texts ...string) {
		for _, text := range texts {
			if text != "" {
				parts = append(parts, text)
			}
		}
	}
	class = work
	switch e.Kind {
	case replay.Prompt, replay.Shell, replay.Task, replay.Rejection, replay.Message, replay.End:
		class = prose
	case replay.Dropped, replay.Unknown, replay.Damaged, replay.Decision:
		return "", work
	default:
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
	return strings.Join(parts, "\n"), class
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
