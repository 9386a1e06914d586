package markup

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	// common reads Markdown as other programs do, so that Inert can tell what they will take for code.
	common = newParser(blockParsers(), extension.NewTableParagraphTransformer())
	// prose reads it as agents mean it.
	prose = newParser(proseBlockParsers(), wholeTables{extension.NewTableParagraphTransformer()},
		parser.WithInlineParsers(util.Prioritized(mathParser{}, 350)), parser.WithASTTransformers(util.Prioritized(directions{}, 100)))

	htmlRenderer = renderer.NewRenderer(htmlrenderer.WithHardWraps(), renderer.WithNodeRenderers(
		util.Prioritized(nodeRenderer{}, 1),
		util.Prioritized(extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), 500),
		util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500),
		util.Prioritized(htmlrenderer.NewRenderer(), 1000),
	))
)

// newParser has none of goldmark's HTML parsers, so that Vec<String> stays
// text, and no link definitions, which would swallow "[note]: x".
func newParser(blocks []parser.BlockParser, tables parser.ParagraphTransformer, more ...parser.Option) parser.Parser {
	return parser.NewParser(append(more,
		parser.WithBlockParsers(inOrder(blocks)...),
		parser.WithParagraphTransformers(util.Prioritized(tables, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(literalParser{}, 400),
			util.Prioritized(cjkDelimiters{parser.NewEmphasisParser()}, 500),
			util.Prioritized(cjkDelimiters{strikethrough{extension.NewStrikethroughParser()}}, 500),
			util.Prioritized(extension.NewLinkifyParser(), 999),
		),
	)...)
}

func blockParsers() []parser.BlockParser {
	return []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
		parser.NewParagraphParser(),
	}
}

func proseBlockParsers() []parser.BlockParser {
	return slices.Insert(blockParsers(), 0, parser.BlockParser(mathBlockParser{}))
}

func inOrder(parsers []parser.BlockParser) (prioritised []util.PrioritizedValue) {
	for i, p := range parsers {
		prioritised = append(prioritised, util.Prioritized(p, i))
	}
	return prioritised
}

// highlightUntil names a document's deadline, so that many code blocks cannot each take a whole budget.
const highlightUntil = "highlight until"

// Markdown renders an agent's prose. Text that would be slow or explosive to render shows plain.
func Markdown(source string) string {
	return cached("markdown", "", source, func() string {
		if affordable(proseOutliner, source) {
			var out strings.Builder
			content := []byte(source)
			document := prose.Parse(text.NewReader(content))
			document.OwnerDocument().AddMeta(highlightUntil, time.Now().Add(3*highlightBudget))
			if htmlRenderer.Render(&out, content, document) == nil {
				return out.String()
			}
		}
		return `<p class="typed">` + html.EscapeString(source) + `</p>`
	})
}

var literal = regexp.MustCompile(`^(?:__[a-z][a-z0-9_]*?__|\\\(.+?\\\)|\\\[ .+?\\\]|\\[\[\]]\s*$)`)

// literalParser keeps __init__.py from turning bold, and a pattern such as \(a\) from losing its marks.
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

func (s strikethrough) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); len(line) < 2 || line[1] != '~' {
		return nil
	}
	return s.InlineParser.Parse(parent, block, context)
}
