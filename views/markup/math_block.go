package markup

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var kindMathBlock = ast.NewNodeKind("MathBlock")

// mathBlock is a formula on lines of its own, which would otherwise read as headings and lists.
type mathBlock struct {
	ast.BaseBlock
	linesLeft int
}

func (*mathBlock) Kind() ast.NodeKind { return kindMathBlock }

func (*mathBlock) IsRaw() bool { return true }

func (n *mathBlock) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

var environment = regexp.MustCompile(`^\\begin(\{(?:equation|align|gather|multline)\*?\})`)

type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte { return []byte{'$', '\\'} }

func (p mathBlockParser) Open(_ ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if context.BlockOffset() < 0 {
		return nil, parser.NoChildren
	}
	start := segment.Stop - len(line[context.BlockOffset():])
	node := &mathBlock{linesLeft: displayLines(reader.Source()[start:])}
	if node.linesLeft == 0 {
		return nil, parser.NoChildren
	}
	p.Continue(node, reader, context)
	return node, parser.NoChildren
}

// displayLines counts the lines of the formula that ahead starts with. It is 0
// unless the formula is closed, at the end of a later line, so that a stray mark swallows nothing.
func displayLines(ahead []byte) int {
	opener := openerOf(ahead)
	closer := closers[opener]
	if match := environment.FindSubmatch(ahead[:min(len(ahead), 30)]); match != nil {
		opener, closer = string(match[0]), `\end`+string(match[1])
	} else if opener != `$$` && opener != `\[` {
		return 0
	}
	body, count, length := ahead[len(opener):], 0, 0
	for line := range bytes.Lines(body) {
		count++
		if end := indexUnescaped(line, closer); end >= 0 {
			alone := len(bytes.TrimSpace(body[:bytes.IndexByte(body, '\n')+1])) == 0
			tex := body[:length+end]
			textFollows := len(bytes.Trim(line[end+len(closer):], " \t\r\n.,")) > 0
			if count == 1 || textFollows || bytes.Contains(tex, []byte("`")) || !alone && !couldBeTeX(tex) {
				return 0
			}
			return count
		}
		if count > maxMathLines || count > 1 && len(bytes.TrimSpace(line)) == 0 || indexUnescaped(line, opener) >= 0 {
			return 0
		}
		length += len(line)
	}
	return 0
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block := node.(*mathBlock)
	if block.linesLeft == 0 {
		return parser.Close
	}
	_, segment := reader.PeekLine()
	block.linesLeft--
	block.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}

func (mathBlockParser) CanInterruptParagraph() bool { return true }

func (mathBlockParser) CanAcceptIndentedLine() bool { return false }
