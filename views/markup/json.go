package markup

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Indenting multiplies the size of deeply nested JSON.
const (
	maxTidied     = 1 << 20
	maxJSONLevels = 32
)

// Tidy indents text if it is a JSON object or array, and reports whether it was.
func Tidy(text string) (string, bool) {
	trimmed := strings.TrimSpace(text)
	if len(trimmed) > maxTidied || !strings.HasPrefix(trimmed, "{") && !strings.HasPrefix(trimmed, "[") {
		return text, false
	}
	decoder := jsontext.NewDecoder(strings.NewReader(trimmed), jsontext.AllowDuplicateNames(true))
	for _, err := decoder.ReadToken(); err == nil; _, err = decoder.ReadToken() {
		if decoder.StackDepth() > maxJSONLevels {
			return text, false
		}
	}
	value := jsontext.Value(trimmed)
	if value.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)) != nil {
		return text, false
	}
	return string(value), true
}
