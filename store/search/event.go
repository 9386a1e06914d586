package search

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tinylib/msgp/msgp"

	"turnfold/replay"
)

//go:generate go tool msgp -io=false -tests=false -unexported -file event.go
//msgp:ignore borrowed lines
//msgp:marshal ignore event diff
//msgp:size ignore event diff

// event is what is searched of a replay.Event. It is decoded without copying, which would be a quarter of indexing.
type event struct {
	Kind borrowed `msg:"kind"`
	Join borrowed `msg:"join"`
	Text borrowed `msg:"text"`
	Task struct {
		Result borrowed `msg:"result"`
	} `msg:"task"`
	Outcome struct {
		Answers []struct {
			Text borrowed `msg:"text"`
		} `msg:"answers"`
		Diffs []diff `msg:"diffs"`
	} `msg:"outcome"`
	Tool struct {
		Kind    borrowed `msg:"kind"`
		Name    borrowed `msg:"name"`
		Target  borrowed `msg:"target"`
		Purpose borrowed `msg:"purpose"`
		Body    borrowed `msg:"body"`
		Input   borrowed `msg:"input"`
		Diffs   []diff   `msg:"diffs"`
		Todos   []struct {
			Text borrowed `msg:"text"`
		} `msg:"todos"`
		Questions []struct {
			Text    borrowed `msg:"text"`
			Options []struct {
				Label       borrowed `msg:"label"`
				Description borrowed `msg:"description"`
			} `msg:"options"`
		} `msg:"questions"`
	} `msg:"tool"`
}

type diff struct {
	Path  borrowed `msg:"path"`
	Patch borrowed `msg:"patch"`
	Old   borrowed `msg:"old"`
	New   borrowed `msg:"new"`
}

// borrowed is a string in the bytes that it was decoded from, which must not change while it is in use.
type borrowed string

func (b *borrowed) UnmarshalMsg(encoded []byte) ([]byte, error) {
	text, rest, err := msgp.ReadStringZC(encoded)
	*b = borrowed(msgp.UnsafeString(text))
	return rest, err
}

func (e *event) kind() replay.Kind { return replay.Kind(e.Kind) }

func (e *event) isMarkdown() bool {
	return e.kind() == replay.Message || e.kind() == replay.Thinking || e.kind() == replay.Compaction || e.Tool.Body != ""
}

// editedPaths is nil unless it is an edit.
func (e *event) editedPaths() []string {
	if replay.ToolKind(e.Tool.Kind) != replay.ToolEdit {
		return nil
	}
	paths := []string{string(e.Tool.Target)}
	for _, diff := range e.Tool.Diffs {
		paths = append(paths, string(diff.Path))
	}
	return slices.Compact(paths)
}

// lines are pieces of text, each of which starts a line.
type lines []string

func (l lines) joined() string { return strings.Join(l, "\n") }

func (l *lines) add(texts ...borrowed) {
	for _, text := range texts {
		if text != "" {
			*l = append(*l, string(text))
		}
	}
}

func (l *lines) addEvent(e *event) {
	switch e.kind() {
	case replay.Dropped, replay.Unknown, replay.Damaged, replay.Decision:
		return
	}
	l.add(e.Text)
	if text := string(e.Text); e.kind() == replay.Result && isJSON(text) && strings.Contains(text, `\`) {
		l.addValues(text)
	}
	l.add(e.Task.Result)
	for _, answer := range e.Outcome.Answers {
		l.add(answer.Text)
	}
	for _, diff := range e.Outcome.Diffs {
		l.add(diff.Patch, diff.Old, diff.New)
	}
	tool := &e.Tool
	l.add(tool.Name, tool.Target, tool.Purpose, tool.Body)
	l.addValues(string(tool.Input))
	for _, diff := range tool.Diffs {
		l.add(diff.Patch, diff.Old, diff.New)
		if diff.Path != tool.Target {
			l.add(diff.Path)
		}
	}
	for _, todo := range tool.Todos {
		l.add(todo.Text)
	}
	for _, question := range tool.Questions {
		l.add(question.Text)
		for _, option := range question.Options {
			l.add(option.Label, option.Description)
		}
	}
}

func isJSON(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
}

// addValues takes JSON apart, since an escape such as \n would join the word after it.
func (l *lines) addValues(input string) {
	if !isJSON(input) {
		l.add(borrowed(input))
		return
	}
	for len(input) > 0 {
		start := strings.IndexAny(input, `"0123456789`)
		if start < 0 {
			return
		}
		value := gjson.Parse(input[start:])
		l.add(borrowed(value.String()))
		input = input[start+max(len(value.Raw), 1):]
	}
}
