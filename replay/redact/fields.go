package redact

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"turnfold/replay"
)

// textKind is what a text is, where that changes what counts as a secret in it.
type textKind uint8

const (
	prose textKind = iota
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
	text     string
	textKind textKind
}

func (s source) key() uint64 { return hashOf(s.text) + uint64(s.textKind) }

// field is a string of a transcript.
type field struct {
	text     *string
	textKind textKind
	// identifier says that it pairs one thing with another, so that distinct ones must stay distinct.
	identifier bool
	// command says that it is a shell command or holds one, and folder that it is the working folder.
	command, folder bool
	// subagent is its transcript's position among the session's subagents, and event its event's. Either may be -1.
	subagent, event int
}

func (f field) source() source { return source{*f.text, f.textKind} }

// walker lists the strings of one session's events. It goes by reflection, so that a field added later cannot be missed.
type walker struct {
	fields []field
	// detach gives an event its own copy of whatever holds its strings, so that a rewrite reaches nothing else.
	detach bool
	// outputs holds what the calls so far print, by their IDs, where that is not prose.
	outputs map[string]textKind
}

func (w *walker) head(head *replay.Head, at field) { w.walk(reflect.ValueOf(head).Elem(), at) }

// record lists the strings of an event that is raw, or was replaced.
func (w *walker) record(e *replay.Event) { w.walk(reflect.ValueOf(e).Elem(), field{textKind: record}) }

// event must be given the events in order.
func (w *walker) event(e *replay.Event, at field) {
	if w.outputs == nil {
		w.outputs = map[string]textKind{}
	}
	at.command = e.Kind == replay.Shell || e.Kind == replay.Call && e.Tool != nil && e.Tool.Kind == replay.ToolRun
	first := len(w.fields)
	w.walk(reflect.ValueOf(e).Elem(), at)
	switch {
	case e.Kind == replay.Shell:
		w.outputs[""] = outputOf(&replay.Tool{Kind: replay.ToolRun, Target: e.Text})
	case e.Kind == replay.Call && e.Tool != nil && e.Tool.Target != "":
		if n := outputOf(e.Tool); n != prose {
			w.outputs[e.ID] = n
			w.mark(first, &e.Tool.Input, secretsOutput)
		}
	case e.Kind == replay.Output:
		w.mark(first, &e.Text, w.outputs[""])
	case e.Kind == replay.Result && (e.Outcome == nil || !e.Outcome.Failed):
		w.mark(first, &e.Text, w.outputs[e.ID])
	}
}

func (w *walker) mark(first int, text *string, n textKind) {
	for i := first; i < len(w.fields); i++ {
		if w.fields[i].text == text {
			w.fields[i].textKind = n
		}
	}
}

// outputOf says what a call's output is.
func outputOf(tool *replay.Tool) textKind {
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
			at.text = (*string)(v.Addr().UnsafePointer())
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

var (
	identifiers = []string{"ID", "Opener", "CallID", "Parent", "Subagent", "Leaf"}
	terms       = []string{"Kind", "Join", "Ending", "Surface", "Status", "Activity"}
	termBytes   = classOf(lowerLetters + "_")
	// structs maps a type to its members, since asking reflection for a name is slow.
	structs sync.Map
)

// member is a field of a struct that may hold text. The flags apply to a string.
type member struct {
	index                              int
	isString, term, identifier, folder bool
	path                               bool
}

func membersOf(t reflect.Type) []member {
	if known, found := structs.Load(t); found {
		return known.([]member)
	}
	var all []member
	for f := range t.Fields() {
		if kind := f.Type.Kind(); kind > reflect.Complex128 { // neither a number nor a bool
			all = append(all, member{
				index: f.Index[0], isString: kind == reflect.String, path: f.Name == "Path",
				folder: f.Name == "Dir" && t == reflect.TypeFor[replay.Facts](),
				term:   slices.Contains(terms, f.Name), identifier: slices.Contains(identifiers, f.Name),
			})
		}
	}
	structs.Store(t, all)
	return all
}

func (w *walker) members(v reflect.Value, at field) {
	diff, isDiff := v.Addr().Interface().(*replay.Diff)
	for _, m := range membersOf(v.Type()) {
		value, at := v.Field(m.index), at
		switch {
		case !m.isString:
		case value.Len() == 0:
			continue
		case m.term && value.Len() <= len("in_progress") && termBytes.all(value.String()):
			continue // hiding part of a kind or a status would break it
		case m.identifier:
			at.textKind, at.identifier = label, true
		case m.folder:
			at.folder = true
		case isDiff && !m.path && isSecretsFile(diff.Path):
			at.textKind = secretsFile
		}
		w.walk(value, at)
	}
}
