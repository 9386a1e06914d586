package reader

import (
	"cmp"
	"encoding/base64"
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

// Inner parses an object or a list that is held in a string. Any other value is returned as it is.
func Inner(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); text != "" && (text[0] == '{' || text[0] == '[') && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
}

// Rest returns a tool's arguments without those that Tool has a field for, or
// "" if none is left.
func Rest(arguments gjson.Result, taken ...string) string {
	if !arguments.IsObject() {
		return arguments.String()
	}
	return Split(arguments).Without(taken...)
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

// Images decodes a list of pictures, each of which is as AppendImage takes it or has that as its image_url.
func Images(list gjson.Result) (images []replay.Image) {
	for _, item := range list.Array() {
		images = AppendImage(images, cmp.Or(item.Str, item.Get("image_url").Str))
	}
	return images
}

// Joined joins the values in a list.
func Joined(list gjson.Result, separator string) string {
	if !list.IsArray() {
		return list.String()
	}
	var items []string
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return strings.Join(items, separator)
}

// Attached stands in a prompt for a file whose content is not shown.
func Attached(name string) string { return "[" + cmp.Or(name, "Attached file") + "]" }
