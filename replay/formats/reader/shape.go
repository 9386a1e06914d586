package reader

import (
	"cmp"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// Shape names the arguments of a tool that fill the fields of a replay.Tool.
type Shape struct {
	Kind                  replay.ToolKind
	Target, Purpose, Body string
	// Old and New make a diff of the file Target. New alone is the whole file.
	Old, New string
}

// Tool normalises a call. The zero Shape serves a tool that is not known.
func (s Shape) Tool(name string, arguments gjson.Result) *replay.Tool {
	var taken []string
	take := func(key string) string {
		if key == "" {
			return ""
		}
		value := arguments.Get(key)
		if value.Type == gjson.String {
			taken = append(taken, key)
		}
		return value.Str
	}
	tool := &replay.Tool{Name: name, Kind: cmp.Or(s.Kind, replay.ToolOther), Target: take(s.Target), Purpose: take(s.Purpose), Body: take(s.Body)}
	if before, after := take(s.Old), take(s.New); before != "" || after != "" {
		tool.Diffs = []replay.Diff{{Path: tool.Target, Old: before, New: after, Whole: s.Old == ""}}
	}
	tool.Input = Rest(arguments, taken...)
	return tool
}
