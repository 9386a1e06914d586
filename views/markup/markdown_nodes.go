package markup

import (
	"bytes"
	"html"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/yuin/goldmark/ast"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"
)

// nodeRenderer draws the nodes for which goldmark's own HTML would fetch
// something, link into this server, or be hard to reach by keyboard.
type nodeRenderer struct{}

// A drawFunc returns the HTML before and after a node's children.
type drawFunc func(node ast.Node, source []byte) (opening, closing string)

func (nodeRenderer) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	for kind, draw := range map[ast.NodeKind]drawFunc{
		ast.KindFencedCodeBlock:       drawCode,
		ast.KindCodeBlock:             drawCode,
		kindMath:                      drawMath,
		kindMathBlock:                 drawMath,
		ast.KindHeading:               drawHeading,
		ast.KindLink:                  drawLink,
		ast.KindImage:                 drawLink,
		ast.KindAutoLink:              drawLink,
		extensionast.KindTable:        drawTable,
		extensionast.KindTaskCheckBox: drawCheckBox,
	} {
		registry.Register(kind, func(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering && !node.HasChildren() {
				return ast.WalkContinue, nil
			}
			part, closing := draw(node, source)
			if !entering {
				part = closing
			} else if !node.HasChildren() {
				part += closing
			}
			_, err := out.WriteString(part)
			return ast.WalkContinue, err
		})
	}
}

func drawCode(node ast.Node, source []byte) (string, string) {
	language := ""
	if fenced, ok := node.(*ast.FencedCodeBlock); ok {
		language = strings.ToLower(string(fenced.Language(source)))
	}
	opening, closing := "", ""
	switch language {
	case "math":
		return drawMath(node, source)
	case "mermaid":
		opening, closing, language = "<mermaid-diagram>", "</mermaid-diagram>", ""
	}
	if deadline, _ := node.OwnerDocument().Meta()[highlightUntil].(time.Time); time.Now().After(deadline) {
		language = ""
	}
	return opening + `<div class="block"><pre tabindex="0" class="wide"><code>` + Code(string(node.Lines().Value(source)), language),
		`</code></pre><button type="button" class="copy" data-copy aria-label="Copy code"></button></div>` + closing
}

// drawMath writes the source, which the page's script typesets.
func drawMath(node ast.Node, source []byte) (string, string) {
	opening, tex := `<tex-math class="display">`, []byte(nil)
	if inline, isInline := node.(*mathNode); !isInline {
		tex = bytes.TrimSpace(node.Lines().Value(source))
	} else if tex = inline.tex; !inline.display {
		opening = "<tex-math>"
	}
	return opening + html.EscapeString(string(tex)), "</tex-math>"
}

// The page's own headings take the first two levels.
func drawHeading(node ast.Node, _ []byte) (string, string) {
	level := strconv.Itoa(min(node.(*ast.Heading).Level+2, 6))
	return "<h" + level + directionOf(node) + ">", "</h" + level + ">"
}

func drawTable(node ast.Node, _ []byte) (string, string) {
	return `<div class="wide" tabindex="0"` + directionOf(node) + `><table>`, `</table></div>`
}

func drawCheckBox(node ast.Node, _ []byte) (string, string) {
	if node.(*extensionast.TaskCheckBox).IsChecked {
		return "☑ ", ""
	}
	return "☐ ", ""
}

// drawLink makes a remote image a link too, so that nothing is fetched.
func drawLink(node ast.Node, source []byte) (string, string) {
	var address, label string
	switch link := node.(type) {
	case *ast.Link:
		address = string(util.URLEscape(link.Destination, true))
	case *ast.Image:
		address, label = string(util.URLEscape(link.Destination, true)), "Image: "
	case *ast.AutoLink:
		address, label = string(link.URL(source)), string(link.Label(source))
	}
	if !node.HasChildren() && node.Kind() != ast.KindAutoLink {
		label += address
	}
	if !Linkable(address) || insideLink(node) {
		title := html.EscapeString(address[:min(len(address), 500)])
		return `<span class="unlinked" title="` + title + `">` + html.EscapeString(label), "</span>"
	}
	return `<a href="` + html.EscapeString(address) + `" target="_blank" rel="noreferrer nofollow">` + html.EscapeString(label), "</a>"
}

func insideLink(node ast.Node) bool {
	for parent := node.Parent(); parent != nil; parent = parent.Parent() {
		if parent.Kind() == ast.KindLink || parent.Kind() == ast.KindImage {
			return true
		}
	}
	return false
}

// Linkable says whether an address is a page on the web.
func Linkable(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && parsed.Host != ""
}
