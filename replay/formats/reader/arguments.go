package reader

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// arguments tracks which of a call's arguments have found a field.
type arguments struct {
	Object
	taken []string
}

// take returns the first of the named arguments that is not null.
func (a *arguments) take(names string) gjson.Result {
	for names != "" {
		var name string
		name, names, _ = strings.Cut(names, " ")
		if value := a.Raw(name); value != "" {
			if a.taken = append(a.taken, name); value != "null" {
				return value.Parse()
			}
		}
	}
	return gjson.Result{}
}

func (a *arguments) text(names string) string {
	return Joined(a.take(names), ", ")
}

func (a *arguments) diffs(path string) []replay.Diff {
	if a.Raw("replace_all") == "false" {
		a.take("replace_all")
	}
	diffs := a.replacement(path)
	if a.Get("edits").IsArray() {
		for _, edit := range a.take("edits").Array() {
			diffs = append(diffs, (&arguments{Object: Split(edit)}).replacement(path)...)
		}
	}
	if len(diffs) > 0 {
		return diffs
	}
	if whole := a.take("content contents file_text"); whole.Exists() {
		return []replay.Diff{{Path: path, New: whole.String(), Whole: true}}
	}
	return nil
}

func (a *arguments) replacement(path string) []replay.Diff {
	before := a.text("old_string old_str oldString oldText old_text oldStr")
	after := a.text("new_string new_str newString newText new_text newStr new_source")
	if before == "" && after == "" {
		return nil
	}
	return []replay.Diff{{Path: path, Old: before, New: after}}
}

func (a *arguments) questions() []replay.Question {
	var questions []replay.Question
	for _, item := range a.take("questions").Array() {
		text := cmp.Or(item.Str, First(item, "question", "prompt"))
		questions = append(questions, replay.Question{Text: text, Options: Options(item.Get("options"))})
	}
	if len(questions) == 0 {
		questions = []replay.Question{{Text: a.text("question message"), Options: Options(a.take("choices options"))}}
	}
	return questions
}

// Options reads what a question offers: strings, or objects with a label.
func Options(list gjson.Result) []replay.Option {
	var offered []replay.Option
	for _, item := range list.Array() {
		label := cmp.Or(First(item, "label", "answer"), item.Str)
		offered = append(offered, replay.Option{Label: label, Description: item.Get("description").Str})
	}
	return offered
}
