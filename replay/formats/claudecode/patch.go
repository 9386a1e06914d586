package claudecode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"turnfold/replay/formats/reader"
)

// sourceTexts are a file and the edit to it, as JSON strings. Searching them is cheaper than decoding them.
type sourceTexts []string

func (texts sourceTexts) hold(part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

// unifiedPatch converts a structuredPatch. Claude Code writes each leading
// tab there as two spaces, which is undone so that the patch fits the file.
func unifiedPatch(hunks gjson.Result, texts sourceTexts) string {
	var patch strings.Builder
	patch.Grow(len(hunks.Raw))
	tabbed := texts.hold(`\n\t`)
	mixed := tabbed && texts.hold(`\n  `)
	for _, item := range reader.Members(hunks.Raw) {
		hunk := item.Fields()
		number := func(name string) int64 { return hunk.Get(name).Int() }
		fmt.Fprintf(&patch, "@@ -%d,%d +%d,%d @@\n", number("oldStart"), number("oldLines"), number("newStart"), number("newLines"))
		for _, line := range reader.Members(string(hunk.Raw("lines"))) {
			text := line.Text()
			if tabbed && len(text) > 2 && text[1:3] == "  " {
				tabs := (len(text) - 1 - len(strings.TrimLeft(text[1:], " "))) / 2
				if !mixed || texts.hold(`\n`+strings.Repeat(`\t`, tabs)) && !texts.hold(`\n`+string(line[2:len(line)-1])) {
					text = text[:1] + strings.Repeat("\t", tabs) + text[1+2*tabs:]
				}
			}
			patch.WriteString(text)
			patch.WriteByte('\n')
		}
	}
	return patch.String()
}
