package markup

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The parser has none of goldmark's HTML parsers, so that Vec<String> stays
// text, and no link definitions, which would swallow "[note]: x".
var markdown = goldmark.New(
	goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(blockParsers(func(p parser.BlockParser) parser.BlockParser { return p })...),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(literalParser{}, 400),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
	)),
	goldmark.WithExtensions(
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.Linkify, extension.TaskList, strikethrough{},
	),
	goldmark.WithRendererOptions(htmlrenderer.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(nodeRenderer{}, 1))),
)

func blockParsers(wrap func(parser.BlockParser) parser.BlockParser) (prioritised []util.PrioritizedValue) {
	for i, p := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(), parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewParagraphParser(),
	} {
		prioritised = append(prioritised, util.Prioritized(wrap(p), i))
	}
	return prioritised
}

// highlightUntil names a document's deadline, so that many code blocks cannot each take a whole budget.
const highlightUntil = "highlight until"

// Markdown renders an agent's prose. Text that would be slow or explosive to render shows plain.
func Markdown(source string) string {
	return cached("markdown", "", source, func() string {
		if affordable(source) {
			var out strings.Builder
			content := []byte(source)
			document := markdown.Parser().Parse(text.NewReader(content))
			document.OwnerDocument().AddMeta(highlightUntil, time.Now().Add(3*highlightBudget))
			if markdown.Renderer().Render(&out, content, document) == nil {
				return out.String()
			}
		}
		return `<p class="typed">` + html.EscapeString(source) + `</p>`
	})
}

var literal = regexp.MustCompile(`^(?:__[a-z][a-z0-9_]*?__|\\\(.+?\\\)|\\\[ .+?\\\]|\\[\[\]]\s*$)`)

// literalParser keeps __init__.py from turning bold, and \( x_1 \) from losing its marks.
type literalParser struct{}

func (literalParser) Trigger() []byte { return []byte{'_', '\\'} }

func (literalParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	found := bytes.TrimSpace(literal.Find(line[:min(len(line), 200)]))
	if len(found) == 0 {
		return nil
	}
	block.Advance(len(found))
	return ast.NewRawTextSegment(segment.WithStop(segment.Start + len(found)))
}

// strikethrough needs two tildes, since agents write "~5 s to ~9 s" and "~/a".
type strikethrough struct{ parser.InlineParser }

func (strikethrough) Extend(m goldmark.Markdown) {
	m.Parser().AddOptions(parser.WithInlineParsers(util.Prioritized(strikethrough{extension.NewStrikethroughParser()}, 500)))
	m.Renderer().AddOptions(renderer.WithNodeRenderers(util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500)))
}

func (s strikethrough) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); len(line) < 2 || line[1] != '~' {
		return nil
	}
	return s.InlineParser.Parse(parent, block, context)
}
