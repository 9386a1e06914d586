package acp

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay"
	"turnfold/replay/formats/reader"
)

var fenceOpening = regexp.MustCompile("^`{3,}\\w*\n")

// contentOf reads content blocks.
func contentOf(blocks []gjson.Result, separator string) (string, []replay.Image) {
	var parts []string
	var images []replay.Image
	for _, block := range blocks {
		switch fields := reader.Split(block); fields.Text("type") {
		case "image":
			images = reader.AppendImage(images, fields.Text("data"))
		case "resource_link", "resource":
			parts = append(parts, "@"+cmp.Or(fields.Text("name"), path.Base(reader.First(block, "uri", "resource.uri"))))
		default:
			parts = append(parts, fields.Text("text"))
		}
	}
	return strings.Join(parts, separator), images
}

// splitContent sorts what a call has produced into diffs and content blocks.
func splitContent(content reader.Raw) (diffs []replay.Diff, blocks []gjson.Result) {
	for _, raw := range reader.Members(string(content)) {
		switch item := reader.Split(raw.Parse()); item.Text("type") {
		case "diff":
			before := item.Text("oldText")
			diffs = append(diffs, replay.Diff{Path: item.Text("path"), Old: before, New: item.Text("newText"), Whole: before == ""})
		case "content":
			blocks = append(blocks, item.Get("content"))
		}
	}
	return diffs, blocks
}

// unfenced takes off the fence that agents put around output so that an editor shows it as code.
func unfenced(text string) string {
	opening := fenceOpening.FindString(text)
	body := strings.TrimRight(text[len(opening):], " \t\r\n")
	if opening == "" || !strings.HasSuffix(body, "```") {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(body, "`"), "\n")
}
