package markup

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// A formula beyond these is left to the Markdown parser.
const (
	maxInlineMath = 1000
	maxMathLines  = 200
)

var kindMath = ast.NewNodeKind("Math")

// mathNode is a formula with its delimiters. The page shows that source until its script has typeset it.
type mathNode struct {
	ast.BaseInline
	tex     []byte
	display bool
}

func (*mathNode) Kind() ast.NodeKind { return kindMath }

func (n *mathNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

var closers = map[string]string{`$$`: `$$`, `\[`: `\]`, `\(`: `\)`, `$`: `$`}

func openerOf(line []byte) string {
	for _, opener := range []string{`$$`, `\[`, `\(`, `$`} {
		if bytes.HasPrefix(line, []byte(opener)) {
			return opener
		}
	}
	return ""
}

// indexUnescaped finds the first mark that no backslash escapes.
func indexUnescaped(tex []byte, mark string) int {
	for i := 0; i < len(tex); i++ {
		if tex[i] == mark[0] && bytes.HasPrefix(tex[i:], []byte(mark)) {
			return i
		}
		if tex[i] == '\\' {
			i++
		}
	}
	return -1
}

// mathParser reads a formula inside a paragraph.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte{'$', '\\'} }

func (mathParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	opener, before := openerOf(line), block.PrecendingCharacter()
	if opener == "" {
		return nil
	}
	ahead := line[:min(len(line), maxInlineMath)]
	if opener != "$" && indexUnescaped(ahead[len(opener):], closers[opener]) < 0 {
		ahead = peekLines(block)
	}
	length := formulaLength(before, ahead)
	if length == 0 {
		return nil
	}
	node := &mathNode{tex: ahead[:length], display: opener == `$$` || opener == `\[`}
	for ; length > len(line); line, _ = block.PeekLine() {
		length -= len(line)
		block.AdvanceLine()
	}
	block.Advance(length)
	return node
}

// peekLines returns as much of the rest of a paragraph as a formula may take.
func peekLines(block text.Reader) (ahead []byte) {
	number, position := block.Position()
	defer block.SetPosition(number, position)
	for range maxMathLines / 10 {
		line, _ := block.PeekLine()
		if ahead = append(ahead, line[:min(len(line), maxInlineMath-len(ahead))]...); line == nil || len(ahead) == maxInlineMath {
			break
		}
		block.AdvanceLine()
	}
	return ahead
}

// formulaLength measures the formula that ahead starts with. It is 0 for what
// only has the same marks: prices, shell variables, patterns and escaped brackets.
func formulaLength(before rune, ahead []byte) int {
	opener := openerOf(ahead)
	if opener == "" {
		return 0
	}
	end := indexUnescaped(ahead[len(opener):], closers[opener])
	if end < 0 {
		return 0
	}
	tex, length := ahead[len(opener):len(opener)+end], end+2*len(opener)
	rest := ahead[length:]
	switch {
	case before == '$', indexUnescaped(tex, opener) >= 0, !couldBeTeX(tex):
		return 0
	case opener[0] == '$' && (isASCIIWord(before) || startsVariable.Match(rest)):
		return 0
	case opener == `$` && (unlikeInlineTeX.Match(tex) || !balanced(tex)):
		return 0
	case opener == `\(` && (before == '/' || before == '^' || continuesPattern.Match(rest)):
		return 0
	case opener == `\[` && tex[0] != ' ' && tex[0] != '\n' && !bytes.ContainsAny(tex, `\^=`):
		return 0
	}
	return length
}

var (
	startsVariable   = regexp.MustCompile(`^([0-9A-Z_a-su-z{$]|t([^h]|h\w|$))`)
	continuesPattern = regexp.MustCompile(`^(/[/\\]|\\[(0-9{]|\$)`)
	// A space inside a dollar sign, a special shell variable, what joins two variables, or an amount and words.
	unlikeInlineTeX = regexp.MustCompile(`^[\s?@#!*"'/,;:)]|[\s/:=&"(,;-]$|` +
		`^[\d.,]+[kKMB]?[,;.]? [a-z]{2,} [^\\=^_]*$|^[\d.,]+ ?[-–~] ?[\d.,]{2,}$`)
	signOfTeX = regexp.MustCompile(`\\[a-zA-Z{,]|[\^_][{\d]|\^[a-zA-Z(]`)
	word      = regexp.MustCompile(`[a-zA-Z]{4}|_[A-Z]{3}|[^\P{L}\p{Latin}\p{Greek}\p{Common}]`)
)

// couldBeTeX rules out words, unless something else shows that they are part of a formula.
func couldBeTeX(tex []byte) bool {
	return len(bytes.TrimSpace(tex)) > 0 && !bytes.Contains(tex, []byte("`")) && (signOfTeX.Match(tex) || !word.Match(tex))
}

func isASCIIWord(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// balanced counts all brackets alike, for intervals such as [0, 1).
func balanced(tex []byte) bool {
	depth := 0
	for _, b := range tex {
		switch b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return depth == 0 || bytes.Contains(tex, []byte(`\right`))
}
