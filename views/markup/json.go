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
	if nestsTooDeep(trimmed) {
		return text, false
	}
	value := jsontext.Value(trimmed)
	if value.Indent(jsontext.WithIndent("  "), jsontext.PreserveRawStrings(false)) != nil {
		return text, false
	}
	return string(value), true
}

func nestsTooDeep(text string) bool {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	for decoder.StackDepth() <= maxJSONLevels {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
