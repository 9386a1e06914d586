package reader

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Lenient accepts what agents write and strict JSON forbids.
var Lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Walk streams a JSON document, so that only one piece is in memory at a time.
// It visits each element of a top-level array with an empty key, or each member
// of a top-level object, and the members named in lists element by element.
func Walk(body io.Reader, out *Out, lists []string, visit func(key string, value gjson.Result)) error {
	w := walker{jsontext.NewDecoder(body, Lenient...), out, visit}
	var err error
	if w.PeekKind() == '[' {
		err = w.within(']', func() error { return w.value("") })
	} else {
		err = w.within('}', func() error { return w.member(lists) })
	}
	if err != nil && out.Err() == nil {
		return fmt.Errorf("its JSON is damaged or cut short: %w", err)
	}
	return err
}

type walker struct {
	*jsontext.Decoder
	out   *Out
	visit func(key string, value gjson.Result)
}

func (w walker) within(closing jsontext.Kind, next func() error) error {
	_, err := w.ReadToken()
	for err == nil && w.PeekKind() != closing {
		err = next()
	}
	if err == nil {
		_, err = w.ReadToken()
	}
	return err
}

func (w walker) member(lists []string) error {
	name, err := w.ReadToken()
	if err != nil {
		return err
	}
	key := name.String()
	if w.PeekKind() == '[' && slices.Contains(lists, key) {
		return w.within(']', func() error { return w.value(key) })
	}
	return w.value(key)
}

func (w walker) value(key string) error {
	raw, err := w.ReadValue()
	if err != nil {
		return err
	}
	w.visit(key, gjson.Parse(strings.ToValidUTF8(string(raw), "\uFFFD")))
	return w.out.Err()
}
