package markup

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// cjkDelimiters lets ** and ~~ stand between punctuation and Chinese, Japanese
// or Korean text. CommonMark wants a space there, which those languages do not write.
type cjkDelimiters struct{ parser.InlineParser }

func (c cjkDelimiters) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	node := c.InlineParser.Parse(parent, block, context)
	// A lone star, or two beside a slash, is more often a file pattern.
	delimiter, found := node.(*parser.Delimiter)
	if !found || delimiter.Char == '_' || delimiter.Length < 2 || delimiter.Length == len(line) {
		return node
	}
	if after, _ := utf8.DecodeRune(line[delimiter.Length:]); isCJK(before) || isCJK(after) {
		delimiter.CanOpen = delimiter.CanOpen || !unicode.IsSpace(after) && after != '/'
		delimiter.CanClose = delimiter.CanClose || !unicode.IsSpace(before) && before != '/'
	}
	return node
}

func isCJK(r rune) bool {
	punctuation := 0x3000 <= r && r <= 0x30ff || 0xfe30 <= r && r <= 0xfe6f || 0xff00 <= r && r <= 0xffef
	return punctuation || r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hangul, unicode.Bopomofo)
}
