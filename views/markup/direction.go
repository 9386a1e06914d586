package markup

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// directions gives each block the direction of its words. A browser would go by
// the first letter, which in a chat about code is often that of an English name.
type directions struct{}

func (directions) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	if bytes.ContainsFunc(reader.Source(), isRightToLeft) {
		markDirection(document, reader.Source())
	}
}

func isRightToLeft(r rune) bool {
	return r >= 0x590 && unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// markDirection returns how many words a node has outside code, and how many of them run right to left.
func markDirection(node ast.Node, source []byte) (words, rightToLeft int) {
	if content, isText := node.(*ast.Text); isText {
		for word := range bytes.FieldsFuncSeq(content.Value(source), endsWord) {
			if words++; bytes.ContainsFunc(word, isRightToLeft) {
				rightToLeft++
			}
		}
	}
	for child := node.FirstChild(); child != nil && node.Kind() != ast.KindCodeSpan; child = child.NextSibling() {
		all, some := markDirection(child, source)
		words, rightToLeft = words+all, rightToLeft+some
	}
	switch node.Kind() {
	case ast.KindParagraph, ast.KindHeading, ast.KindList, ast.KindBlockquote, extensionast.KindTable:
		// English terms are common in such text, and such words are rare in English text.
		if 3*rightToLeft > words {
			node.SetAttributeString("dir", "rtl")
		} else if words > 0 {
			node.SetAttributeString("dir", "ltr")
		}
	}
	return words, rightToLeft
}

func directionOf(node ast.Node) string {
	if direction, marked := node.AttributeString("dir"); marked {
		return ` dir="` + direction.(string) + `"`
	}
	return ""
}

func endsWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }
