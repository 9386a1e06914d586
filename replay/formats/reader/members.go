package reader

import (
	"iter"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Raw is the text of a JSON value that has been checked but not parsed. Most of
// a record is never shown, and gjson's ForEach would unescape all of it.
type Raw string

// Members yields an object's keys and values, or an array's values with empty
// keys. Keys are not unescaped.
func Members(container string) iter.Seq2[string, Raw] {
	return func(yield func(string, Raw) bool) {
		isObject := strings.HasPrefix(container, "{")
		if !isObject && !strings.HasPrefix(container, "[") {
			return
		}
		for rest := container[1:]; ; {
			var key, value string
			if isObject {
				if key, rest = CutValue(rest); len(key) < len(`""`) {
					return
				}
				key = key[1 : len(key)-1]
			}
			if value, rest = CutValue(rest); value == "" || !yield(key, Raw(value)) {
				return
			}
		}
	}
}

// Member is object.Get(key) for a value that may be large.
func Member(object gjson.Result, key string) gjson.Result {
	for name, value := range Members(object.Raw) {
		if name == key {
			return value.Parse()
		}
	}
	return gjson.Result{}
}

// nests marks the only bytes that matter inside an object or an array.
var nests = [256]bool{'"': true, '{': true, '[': true, '}': true, ']': true}

// CutValue splits off the next value, which is empty at the end of its container.
func CutValue(text string) (value, rest string) {
	start := 0
	for start < len(text) && (text[start] <= ' ' || text[start] == ',' || text[start] == ':') {
		start++
	}
	depth := 0
	for i := start; i < len(text); i++ {
		if depth > 0 && !nests[text[i]] {
			continue
		}
		switch text[i] {
		case '"':
			if i = closingQuote(text, i); depth == 0 {
				return text[start : i+1], text[i+1:]
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 {
				return text[start : i+1+depth], text[i+1+depth:]
			}
		case ',', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return text[start:i], text[i:]
			}
		}
	}
	// A record that is being recognised may be cut short.
	return text[start:], ""
}

func closingQuote(text string, opening int) int {
	for at := opening; ; {
		next := strings.IndexByte(text[at+1:], '"')
		if next < 0 {
			return len(text) - 1
		}
		at += 1 + next
		backslashes := 0
		for text[at-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return at
		}
	}
}

// Text is the string that r spells, or "" if it is not a string.
func (r Raw) Text() string {
	switch {
	case len(r) < len(`""`) || r[0] != '"':
		return ""
	case strings.IndexByte(string(r), '\\') < 0:
		return string(r[1 : len(r)-1])
	}
	// A lone surrogate is an error, and comes out as U+FFFD all the same.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(r)), r)
	// Nothing else refers to these bytes, so they need no second copy.
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Fields splits an object. Any other value has no members.
func (r Raw) Fields() Object { return Split(gjson.Result{Type: gjson.JSON, Raw: string(r)}) }

// Items lists the values in an array.
func (r Raw) Items() (items []Raw) {
	if strings.HasPrefix(string(r), "[") {
		for _, item := range Members(string(r)) {
			items = append(items, item)
		}
	}
	return items
}

// Parse returns the value for gjson to look into.
func (r Raw) Parse() gjson.Result {
	switch {
	case r == "":
		return gjson.Result{}
	case r[0] == '"':
		return gjson.Result{Type: gjson.String, Raw: string(r), Str: r.Text()}
	case r[0] == '{', r[0] == '[':
		return gjson.Result{Type: gjson.JSON, Raw: string(r)}
	}
	return gjson.Parse(string(r))
}
