package redact

import (
	"reflect"
	"strings"

	"turnfold/replay"
)

// nature is what a text is, where that changes what counts as a secret in it.
type nature uint8

const (
	prose nature = iota
	// label is an id or a term of the event model. It may well look random.
	label
	// record is raw, or was replaced. It is full of ids and signatures.
	record
	// secretsFile is the content of a file that exists to hold secrets, and secretsOutput may have lines of one.
	secretsFile
	secretsOutput
)

// source is a text to scan.
type source struct {
	text   string
	nature nature
}

// field is a string of a transcript.
type field struct {
	text   *string
	nature nature
	// identifier says that it pairs one thing with another, so that distinct ones must stay distinct.
	identifier bool
	// command says that it is a shell command or holds one, and folder that it is the working folder.
	command, folder bool
	// subagent is its transcript's position among the session's subagents, and event its event's. Either may be -1.
	subagent, event int
}

func (f field) source() source { return source{*f.text, f.nature} }

var (
	identifiers = map[string]bool{"ID": true, "Opener": true, "CallID": true, "Parent": true, "Subagent": true, "Leaf": true}
	terms       = map[string]bool{"Kind": true, "Join": true, "Ending": true, "Surface": true, "Status": true, "Activity": true}
	termBytes   = classOf(lowerLetters + "_")
)

// walker lists strings by reflection, so that a field added later cannot be missed.
type walker struct {
	fields []field
	// detach gives a transcript its own copy of whatever holds its strings, so that a rewrite reaches nothing else.
	detach bool
}

// transcript needs a transcript whose events are its own, as an excerpt's are.
func (w *walker) transcript(t *replay.Transcript, subagent int) {
	w.walk(reflect.ValueOf(&t.Head).Elem(), field{subagent: subagent, event: -1})
	outputs := map[string]nature{}
	for i := range t.Events {
		e, at := &t.Events[i], field{subagent: subagent, event: i}
		at.command = e.Kind == replay.Shell || e.Kind == replay.Call && e.Tool != nil && e.Tool.Kind == replay.ToolRun
		first := len(w.fields)
		w.walk(reflect.ValueOf(e).Elem(), at)
		switch {
		case e.Kind == replay.Shell:
			outputs[""] = outputOf(&replay.Tool{Kind: replay.ToolRun, Target: e.Text})
		case e.Kind == replay.Call && e.Tool != nil && e.Tool.Target != "":
			if n := outputOf(e.Tool); n != prose {
				outputs[e.ID] = n
				w.mark(first, &e.Tool.Input, secretsOutput)
			}
		case e.Kind == replay.Output:
			w.mark(first, &e.Text, outputs[""])
		case e.Kind == replay.Result && (e.Outcome == nil || !e.Outcome.Failed):
			w.mark(first, &e.Text, outputs[e.ID])
		}
	}
	for i, inner := range t.Subagents {
		if subagent >= 0 {
			i = subagent
		}
		w.transcript(inner, i)
	}
}

func (w *walker) mark(first int, text *string, n nature) {
	for i := first; i < len(w.fields); i++ {
		if w.fields[i].text == text {
			w.fields[i].nature = n
		}
	}
}

// outputOf says what a call's output is.
func outputOf(tool *replay.Tool) nature {
	prints := hasAnyPrefix(tool.Target, "cat ", "head ", "tail ", "type ") && !strings.ContainsAny(tool.Target, ";&|<>")
	lastArgument := tool.Target[strings.LastIndex(tool.Target, " ")+1:]
	switch {
	case tool.Kind == replay.ToolRead && isSecretsFile(tool.Target), prints && isSecretsFile(lastArgument):
		return secretsFile
	case namesSecretsFile(tool.Target):
		return secretsOutput
	}
	return prose
}

func (w *walker) walk(v reflect.Value, at field) {
	switch v.Kind() {
	case reflect.String:
		if v.Len() > 0 {
			at.text = v.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string)
			w.fields = append(w.fields, at)
		}
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		if w.detach {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			v.Set(own)
		}
		w.walk(v.Elem(), at)
	case reflect.Slice:
		if v.Len() == 0 || v.Type().Elem().Kind() == reflect.Uint8 {
			return // an image
		}
		if w.detach {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			w.walk(v.Index(i), at)
		}
	case reflect.Struct:
		w.members(v, at)
	case reflect.Map, reflect.Interface, reflect.Array:
		panic("redact: cannot reach the text in a " + v.Type().String())
	default:
	}
}

func (w *walker) members(v reflect.Value, at field) {
	diff, isDiff := v.Addr().Interface().(*replay.Diff)
	for i := range v.NumField() {
		member, at := v.Field(i), at
		if member.Kind() == reflect.String && member.Len() > 0 {
			switch name := v.Type().Field(i).Name; {
			case terms[name] && member.Len() <= len("in_progress") && termBytes.all(member.String()):
				continue // hiding part of a kind or a status would break it
			case identifiers[name]:
				at.nature, at.identifier = label, true
			case name == "Dir" && v.Type() == reflect.TypeFor[replay.Facts]():
				at.folder = true
			case isDiff && name != "Path" && isSecretsFile(diff.Path):
				at.nature = secretsFile
			}
		}
		w.walk(member, at)
	}
}
