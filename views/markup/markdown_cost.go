package markup

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// MaxMarkdown is the longest text that is rendered as Markdown, in bytes.
const MaxMarkdown = 256 << 10

const (
	// maxDepth counts blocks, of which a level of a list takes two.
	maxDepth = 48
	// maxVisits bounds the lines, each counted once for every block that it is in.
	maxVisits = 500_000
	maxCells  = 50_000
	// maxPairs bounds the work of matching delimiters, which is quadratic within a block.
	maxPairs = 40_000_000
)

// cost is what rendering a text would take.
type cost struct {
	tooDeep              bool
	visits, cells, pairs int
}

var costKey = parser.NewContextKey()

var commonOutliner, proseOutliner = newOutliner(blockParsers()), newOutliner(proseBlockParsers())

// newOutliner finds blocks as the real parser does, but leaves their text alone and stops at the limits.
func newOutliner(blocks []parser.BlockParser) parser.Parser {
	for i, p := range blocks {
		blocks[i] = shallow{p}
	}
	tables := smallTables{wholeTables{extension.NewTableParagraphTransformer()}}
	return parser.NewParser(parser.WithBlockParsers(inOrder(blocks)...), parser.WithParagraphTransformers(util.Prioritized(tables, 200)))
}

// affordable estimates the work that goldmark, which has no deadline, would do on source.
func affordable(outliner parser.Parser, source string) bool {
	if len(source) > MaxMarkdown {
		return false
	}
	// Each escaped pipe in a table is compared with each code span.
	c, context, content := &cost{pairs: strings.Count(source, `\|`) * strings.Count(source, "`")}, parser.NewContext(), []byte(source)
	context.Set(costKey, c)
	outline := outliner.Parse(text.NewReader(content), parser.WithContext(context))
	_ = ast.Walk(outline, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Type() == ast.TypeBlock && !node.IsRaw() {
			c.addDelimiters(node.Lines(), content)
		}
		return ast.WalkContinue, nil
	})
	return !c.tooDeep && c.visits <= maxVisits && c.cells <= maxCells && c.pairs <= maxPairs
}

func (c *cost) addDelimiters(lines *text.Segments, source []byte) {
	delimiters := 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		for _, b := range line.Value(source) {
			if strings.IndexByte("*_[]`~<($", b) >= 0 {
				delimiters++
				c.pairs += delimiters + line.Len()/16 + lines.Len()/4
			}
		}
	}
}

// shallow opens no block beyond maxDepth, and continues none beyond maxVisits.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		depth++
	}
	if depth > maxDepth {
		context.Get(costKey).(*cost).tooDeep = true
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, context)
}

func (s shallow) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	c := context.Get(costKey).(*cost)
	if c.visits++; c.visits > maxVisits {
		return parser.Close
	}
	return s.BlockParser.Continue(node, reader, context)
}

// smallTables makes no table beyond maxCells.
type smallTables struct{ parser.ParagraphTransformer }

func (s smallTables) Transform(paragraph *ast.Paragraph, reader text.Reader, context parser.Context) {
	c, lines, columns := context.Get(costKey).(*cost), paragraph.Lines(), 0
	for _, line := range lines.Sliced(0, lines.Len()) {
		// Every row is padded to the width of the ruled line.
		if row := line.Value(reader.Source()); len(bytes.Trim(row, "|-: \t\r\n\v\f")) == 0 {
			columns = max(columns, bytes.Count(row, []byte("|"))+1)
		}
		c.cells += columns
	}
	if c.cells <= maxCells {
		s.ParagraphTransformer.Transform(paragraph, reader, context)
	}
}
