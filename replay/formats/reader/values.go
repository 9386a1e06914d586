package reader

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"turnfold/replay"
)

// Time reads an RFC 3339 string, or a number of seconds or milliseconds since
// 1970, as Unix milliseconds. Anything else is 0.
func Time(value gjson.Result) int64 {
	const earliestMillis, latestMillis = 1e11, 1e14
	switch {
	case value.Type == gjson.String:
		if t, err := time.Parse(time.RFC3339, value.Str); err == nil {
			return max(t.UnixMilli(), 0)
		}
	case value.Num > 0 && value.Num < earliestMillis:
		return int64(value.Num * 1000)
	case value.Num > 0 && value.Num < latestMillis:
		return int64(value.Num)
	}
	return 0
}

// First returns the first of the paths that holds a non-empty string.
func First(object gjson.Result, paths ...string) string {
	for _, path := range paths {
		if text := object.Get(path).Str; text != "" {
			return text
		}
	}
	return ""
}

// Rest returns a tool's arguments without those that Tool has a field for, or
// "" if none is left.
func Rest(arguments gjson.Result, taken ...string) string {
	if !arguments.IsObject() {
		return arguments.String()
	}
	var members []string
	for key, value := range Members(arguments.Raw) {
		if !slices.Contains(taken, key) {
			members = append(members, `"`+key+`":`+string(value))
		}
	}
	if len(members) == 0 {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

// AppendImage adds a base64 picture or data URL to images, if it decodes.
func AppendImage(images []replay.Image, encoded string) []replay.Image {
	if strings.HasPrefix(encoded, "data:") {
		_, encoded, _ = strings.Cut(encoded, ",")
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(data) == 0 {
		return images
	}
	return append(images, replay.Image{Data: data})
}

// Tagged returns what the first <tag> in text encloses. A missing closing tag
// stands at the end of the text.
func Tagged(text, tag string) (string, bool) {
	_, inner, found := strings.Cut(text, "<"+tag+">")
	inner, _, _ = strings.Cut(inner, "</"+tag+">")
	return inner, found
}

// Unwrap removes the given elements from both ends of text. Those in the middle
// stay, since there a person is talking about them.
func Unwrap(text string, tags ...string) string {
	for changed := true; changed; {
		changed = false
		for _, tag := range tags {
			trimmed := strings.TrimSpace(text)
			if !strings.HasPrefix(trimmed, "<") && !strings.HasSuffix(trimmed, ">") {
				return text
			}
			opening, closing := "<"+tag+">", "</"+tag+">"
			if strings.HasPrefix(trimmed, opening) {
				if _, rest, closed := strings.Cut(trimmed, closing); closed {
					text, changed = strings.TrimLeft(rest, " \r\n"), true
				}
			} else if strings.HasSuffix(trimmed, closing) {
				if start := strings.LastIndex(text, opening); start >= 0 {
					text, changed = strings.TrimRight(text[:start], " \r\n"), true
				}
			}
		}
	}
	return text
}
