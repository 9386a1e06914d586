package chatgpt

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// ChatGPT marks citations and widgets with private-use characters, and marked
// citations with lenticular brackets before that.
var marker = regexp.MustCompile(`\x{E200}[^\x{E200}\x{E201}]*\x{E201}|【[^【】†]*†[^【】]*】|[\x{E200}-\x{E206}]`)

// cited swaps each marker for the Markdown that the export gives for it, if any.
func cited(text string, metadata gjson.Result) string {
	if !strings.Contains(text, "†") && !strings.Contains(text, "\xee\x88") {
		return text
	}
	markdown := map[string]string{}
	for _, reference := range metadata.Get("content_references").Array() {
		markdown[reference.Get("matched_text").Str] = reference.Get("alt").Str
	}
	// Older citations are listed in the order of their markers.
	older := metadata.Get("citations").Array()
	if len(older) != strings.Count(text, "†") {
		older = nil
	}
	return marker.ReplaceAllStringFunc(text, func(match string) string {
		var url string
		if strings.HasPrefix(match, "【") && len(older) > 0 {
			url, older = older[0].Get("metadata.url").Str, older[1:]
		}
		switch entity, isEntity := strings.CutPrefix(match, "\uE200entity\uE202"); {
		case markdown[match] != "":
			return markdown[match]
		case isEntity:
			return gjson.Get(entity, "1").Str
		case url != "":
			return " ([source](<" + url + ">))"
		}
		return ""
	})
}
