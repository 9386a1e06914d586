// Package markup turns transcript text into HTML in which it is still only text.
package markup

import (
	"html"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// Lexers are backtracking regular expressions, so their work is bounded three ways.
const (
	maxHighlighted  = 50 << 10
	maxLineLength   = 2000
	highlightBudget = 300 * time.Millisecond
)

// lexersByName replaces chroma's lookup, which takes milliseconds.
var lexersByName = sync.OnceValue(func() map[string]chroma.Lexer {
	byName := map[string]chroma.Lexer{}
	for _, lexer := range lexers.All() {
		for _, pattern := range lexer.Config().Filenames {
			name := strings.ToLower(strings.TrimPrefix(pattern, "*."))
			if rival := byName[name]; rival == nil || rival.Config().Priority < lexer.Config().Priority {
				byName[name] = lexer
			}
		}
	}
	for _, lexer := range lexers.All() {
		for _, alias := range append([]string{lexer.Config().Name}, lexer.Config().Aliases...) {
			byName[strings.ToLower(alias)] = lexer
		}
	}
	byName["h"], byName["jsonl"], byName["jsonc"], byName["mjs"] = byName["c"], byName["json"], byName["json"], byName["js"]
	return byName
})

// lexerFor takes a language's name or a file's path.
func lexerFor(language string) chroma.Lexer {
	name := strings.ToLower(language[strings.LastIndexAny(language, `/\`)+1:])
	if name == "" {
		return nil
	}
	if lexer := lexersByName()[name]; lexer != nil {
		return lexer
	}
	return lexersByName()[name[strings.LastIndex(name, ".")+1:]]
}

// token is a stretch of one line, with the class that colours it.
type token struct{ class, text string }

func classOf(kind chroma.TokenType) string {
	switch {
	case kind.InCategory(chroma.Comment) && !kind.InSubCategory(chroma.CommentPreproc):
		return "c"
	case kind == chroma.KeywordType, kind == chroma.NameClass, kind.InSubCategory(chroma.NameBuiltin), kind == chroma.NameTag:
		return "t"
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind.InCategory(chroma.Comment),
		kind == chroma.GenericHeading, kind == chroma.GenericSubheading:
		return "k"
	case kind.InSubCategory(chroma.LiteralString), kind == chroma.GenericInserted:
		return "s"
	case kind.InSubCategory(chroma.LiteralNumber), kind == chroma.NameConstant, kind == chroma.NameAttribute:
		return "n"
	case kind.InSubCategory(chroma.NameFunction), kind == chroma.NameDecorator:
		return "f"
	case kind == chroma.GenericDeleted:
		return "d"
	}
	return ""
}

// tokenise splits each line into tokens that spell exactly that line.
func tokenise(lines []string, language string) [][]token {
	tokens := make([][]token, len(lines))
	row, column := 0, 0
lexing:
	for t := range lex(lines, language) {
		class := classOf(t.Type)
		for piece := range strings.Lines(t.Value) {
			text, endsLine := strings.CutSuffix(piece, "\n")
			if row == len(lines) || !strings.HasPrefix(lines[row][column:], text) || endsLine && column+len(text) != len(lines[row]) {
				break lexing
			}
			if last := len(tokens[row]) - 1; last >= 0 && tokens[row][last].class == class {
				tokens[row][last].text = lines[row][column-len(tokens[row][last].text) : column+len(text)]
			} else {
				tokens[row] = append(tokens[row], token{class, text})
			}
			if column += len(text); endsLine {
				row, column = row+1, 0
			}
		}
	}
	for ; row < len(lines); row, column = row+1, 0 {
		tokens[row] = append(tokens[row], token{text: lines[row][column:]})
	}
	return tokens
}

// lex gives the tokens that there is time for, and none if the lines are too long or the language is unknown.
func lex(lines []string, language string) iter.Seq[chroma.Token] {
	return func(yield func(chroma.Token) bool) {
		size := 0
		for _, line := range lines {
			if size += len(line); size > maxHighlighted || len(line) > maxLineLength {
				return
			}
		}
		lexer := lexerFor(language)
		if lexer == nil {
			return
		}
		tokens, err := lexer.Tokenise(strings.Join(lines, "\n")+"\n", chroma.WithEnsureLF(false))
		if err != nil {
			return
		}
		// A lexer panics when one of its expressions takes too long.
		defer func() { _ = recover() }()
		deadline := time.Now().Add(highlightBudget)
		for t := range tokens {
			if time.Now().After(deadline) || !yield(t) {
				return
			}
		}
	}
}

func writeToken(out *strings.Builder, t token) {
	if t.class == "" || strings.TrimSpace(t.text) == "" {
		out.WriteString(html.EscapeString(t.text))
		return
	}
	out.WriteString(`<span class="` + t.class + `">` + html.EscapeString(t.text) + `</span>`)
}

func splitLines(text string) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}

// Code highlights text in the language that a name or a path gives.
func Code(text, language string) string {
	return cached("code", language, text, func() string {
		var out strings.Builder
		for i, line := range tokenise(splitLines(text), language) {
			if i > 0 {
				out.WriteByte('\n')
			}
			for _, t := range line {
				writeToken(&out, t)
			}
		}
		return out.String()
	})
}
