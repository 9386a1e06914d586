package reader

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// MaxPiece is the most of a document that is held in memory at once, in bytes.
const MaxPiece = 256 << 20

// ErrEmpty is for a file in which nothing has been said yet. It is neither archived nor reported.
var ErrEmpty = errors.New("the file is empty")

const damaged = "its JSON is damaged or cut short"

// ErrCutShort is for a document that has lost its end, or is still being written.
var ErrCutShort = errors.New(damaged + ": the file ends too early, as after a download that did not finish")

// Lenient accepts what agents write and strict JSON forbids.
var Lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Walk streams a JSON document, so that only one piece is in memory at a time.
// It visits each element of a top-level array with an empty key, or each member
// of a top-level object, and the members named in lists element by element.
func Walk(body io.Reader, out *Out, lists []string, visit func(key string, value gjson.Result)) error {
	w := newWalker(body, out, visit)
	return w.walk(func() error { return w.within('}', func() error { return w.member(lists) }) })
}

// Gather reads a document whose list must be had whole: its elements, and those of the other members that are named.
func Gather(body io.Reader, out *Out, list string, named ...string) (members Object, items []Object, err error) {
	err = Walk(body, out, []string{list}, func(key string, value gjson.Result) {
		if key == list {
			items = append(items, Split(value))
		} else if slices.Contains(named, key) {
			members = append(members, member{key: key, value: Raw(value.Raw)})
		}
	})
	return members, items, err
}

// Items streams each element of a top-level array, or each top-level object.
func Items(body io.Reader, out *Out, visit func(item gjson.Result)) error {
	w := newWalker(body, out, func(_ string, item gjson.Result) { visit(item) })
	return w.walk(func() error {
		for {
			if err := w.value(""); err != nil || w.PeekKind() != '{' {
				return err
			}
		}
	})
}

// FirstItem is the first of the Items of a document that starts with start. It may be cut short.
func FirstItem(start string) gjson.Result {
	document := gjson.Parse(start)
	if document.IsArray() {
		return document.Get("0")
	}
	return document
}

type walker struct {
	*jsontext.Decoder
	// body is given a new allowance for each piece.
	body  *io.LimitedReader
	out   *Out
	visit func(key string, value gjson.Result)
}

func newWalker(body io.Reader, out *Out, visit func(key string, value gjson.Result)) walker {
	limited := &io.LimitedReader{R: markingReader{body}, N: MaxPiece}
	return walker{jsontext.NewDecoder(limited, Lenient...), limited, out, visit}
}

func (w walker) walk(object func() error) error {
	var err error
	if w.PeekKind() == '[' {
		err = w.within(']', func() error { return w.value("") })
	} else {
		err = object()
	}
	switch {
	case err == nil || w.out.Err() != nil:
		return err
	case w.body.N == 0:
		return fmt.Errorf("one piece of its JSON is over %d MB", MaxPiece>>20)
	}
	return BadJSON(err)
}

// BadJSON words a parser's error for a user, who can do nothing with more than where it is.
func BadJSON(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return ErrCutShort
	}
	if failed, is := errors.AsType[readError](err); is {
		return failed.error
	}
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		return fmt.Errorf("%s, near byte %d", damaged, syntax.ByteOffset)
	}
	if meaning, is := errors.AsType[*json.SemanticError](err); is {
		return fmt.Errorf("%s, near byte %d", damaged, meaning.ByteOffset)
	}
	return fmt.Errorf("%s: %w", damaged, err)
}

func (w walker) within(closing jsontext.Kind, next func() error) error {
	if _, err := w.ReadToken(); err != nil {
		return err
	}
	for w.PeekKind() != closing {
		if err := next(); err != nil {
			return err
		}
	}
	_, err := w.ReadToken()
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
	w.body.N = MaxPiece
	w.visit(key, gjson.Parse(ValidText(raw)))
	return w.out.Err()
}

// readError is a failure to get a document's bytes, which the parser would pass off as bad JSON.
type readError struct{ error }

type markingReader struct{ io.Reader }

func (r markingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = readError{err}
	}
	return n, err
}
