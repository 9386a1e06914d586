package markup

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Outside code, another renderer would take these for HTML, an image, a definition
// that swallows its line, or a link with a scheme, which an entity or an escape may disguise.
var active = regexp.MustCompile(`\\.|<|!\[|\]:|\]\([\s>]*[\w+.-]*(?:[:&<]|\\.)`)

var webLink = regexp.MustCompile(`^\]\((?i:https?|mailto):`)

// On GitHub, @name notifies someone, and "Fixes #12" closes an issue.
var reference = regexp.MustCompile(`(^|[^\w/&(]|(?:^|[^\]])\()(@|\\?#)(\w)`)

var punctuation = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&!$]")

// Inert returns Markdown that means in any renderer what source means in ours,
// and that cannot affect what follows it.
func Inert(source string) string {
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	if !affordable(commonOutliner, source) {
		return Fenced(source, "")
	}
	// A heading after the text shows whether a fence was left open.
	document := common.Parse(text.NewReader([]byte(source + "\n\n# end")))
	var out strings.Builder
	if start := strings.TrimLeft(source, "\n"); strings.HasPrefix(start, " ") || strings.HasPrefix(start, "\t") {
		// After a list, indented code would go on as an item's text, where HTML is live. A comment ends the list.
		out.WriteString("<!-- -->\n\n")
	}
	at := 0
	escapeUpTo := func(end int) {
		out.WriteString(Unreferenced(active.ReplaceAllStringFunc(source[at:end], disarm)))
		at = end
	}
	keep := func(start, stop int) {
		if start, stop = max(start, at), min(stop, len(source)); start < stop {
			escapeUpTo(start)
			out.WriteString(source[start:stop])
			at = stop
		}
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch code, isText := node.(*ast.Text); {
		case !entering:
		case isText && node.Parent().Kind() == ast.KindCodeSpan:
			keep(code.Segment.Start, code.Segment.Stop)
		case (node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock) && node.Lines().Len() > 0:
			keep(node.Lines().At(0).Start, node.Lines().At(node.Lines().Len()-1).Stop)
		}
		return ast.WalkContinue, nil
	})
	if escapeUpTo(len(source)); document.LastChild().Kind() != ast.KindHeading {
		return Fenced(source, "")
	}
	return out.String()
}

func disarm(found string) string {
	switch {
	case found[0] == '\\', webLink.MatchString(found):
		return found
	case found[0] == ']' && strings.HasSuffix(found, "<") && !strings.HasSuffix(found, `\<`):
		return `]\` + found[1:len(found)-1] + `\<`
	case found[0] == ']':
		return `]\` + found[1:]
	}
	return `\` + found
}

// Unreferenced breaks mentions and issue numbers with a space of no width.
func Unreferenced(text string) string {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		mark, first := found[:len(found)-1], found[len(found)-1:]
		if strings.HasSuffix(mark, "#") && (first < "0" || first > "9") {
			return found
		}
		return mark + "&#8203;" + first
	})
}

// Fenced puts text in a code block that nothing in it can close.
func Fenced(text, language string) string {
	longest, run := 2, 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

var blockMarker = regexp.MustCompile(`(?m)^( *\d*)([-+=.)])`)

// Literal escapes text so that Markdown shows it as typed.
func Literal(text string) string {
	return Unreferenced(blockMarker.ReplaceAllString(punctuation.ReplaceAllString(text, `\$0`), `$1\$2`))
}
