package redact

import (
	"reflect"
	"strings"
)

// role is what a string does, where hiding part of it would break that.
type role uint8

const (
	prose role = iota
	// identifier pairs one thing with another, so distinct ones must stay distinct.
	identifier
	// term is a word of the event model, such as a kind or a status.
	term
)

var roles = map[string]role{
	"ID": identifier, "Opener": identifier, "CallID": identifier, "Parent": identifier, "Subagent": identifier, "Leaf": identifier,
	"Payer": identifier, "Tier": term,
	"Kind": term, "Join": term, "Ending": term, "Surface": term, "Status": term,
}

// field is a string that may be rewritten in place.
type field struct {
	text *string
	role role
}

// textsOf lists every string that root leads to.
func textsOf(root any) []string {
	var texts []string
	walker{visit: func(v reflect.Value, _ role) { texts = append(texts, v.String()) }}.walk(reflect.ValueOf(root), prose)
	return texts
}

// fieldsOf lists every string that the pointer root leads to. It first gives
// root its own copy of whatever holds them, so that a rewrite reaches nothing else.
func fieldsOf(root any) []field {
	var fields []field
	visit := func(v reflect.Value, r role) {
		if r != term || !isTerm(v.String()) {
			fields = append(fields, field{v.Addr().Convert(reflect.TypeFor[*string]()).Interface().(*string), r})
		}
	}
	walker{visit: visit, detach: true}.walk(reflect.ValueOf(root).Elem(), prose)
	return fields
}

func isTerm(text string) bool {
	return len(text) <= len("in_progress") && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz_") == ""
}

// walker goes by reflection, so that a field added later cannot be missed.
type walker struct {
	visit  func(reflect.Value, role)
	detach bool
}

func (w walker) walk(v reflect.Value, r role) {
	if v.Kind() != reflect.Struct && v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		w.visit(v, r)
	case reflect.Pointer:
		if w.detach {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			v.Set(own)
		}
		w.walk(v.Elem(), r)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return // an image
		}
		if w.detach {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			w.walk(v.Index(i), r)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if member := v.Field(i); member.Kind() == reflect.String && member.Len() > 0 {
				w.visit(member, roles[v.Type().Field(i).Name])
			} else {
				w.walk(member, prose)
			}
		}
	case reflect.Map, reflect.Interface, reflect.Array:
		panic("redact: cannot reach the text in a " + v.Type().String())
	default:
	}
}
