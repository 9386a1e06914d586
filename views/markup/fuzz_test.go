package markup

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

var seeds = []string{
	"# Title\n\n- [x] **done** `code` ~~no~~\n> quote\n\n| a | b |\n|:-|-:|\n| 1 | 2 |\n\n```go\nfunc main() {}\n```",
	"<script>alert(1)</script> <img src=x onerror=alert(1)> [a](javascript:alert(1)) ![b](https://example.com/b.png \"t\") <https://example.com> www.example.com __init__.py",
	"\x1b[1;38;5;196mred\x1b[0m \x1b]8;;https://example.com\x07<b>\x1b[38:2::1:2:3m\x1b[\nbar 1%\rbar 2%",
	"@@ -1,2 +1,2 @@\n func é() {\n-\tone := \"<a>\" + two\n+\tone := \"<b>\" + two\n\\ No newline\n@@\n+",
	"$a<b$ \\(x\ny\\) **注：**好 שלום\n> $$\n>\tx\n> $$\n\n|a|`b|c`|\n|-|-|\n|$|x|$|1|2|\n\n```mermaid\n<b>\n```",
	"     1→package main\n     2→\r\n",
	`{"a":[1,"<b>\u00e9",{"c":null}],"d":1e400}`,
}

func fuzzText(f *testing.F, check func(*testing.T, string)) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(check)
}

// inertText returns the text of rendered HTML, which must nest properly and hold nothing that runs or fetches.
func inertText(t *testing.T, rendered string) string {
	tags := strings.Fields("a blockquote br button code del div em h3 h4 h5 h6 hr ins li mark ol p pre span strong table tbody td th thead tr ul tex-math mermaid-diagram")
	attributes := strings.Fields("align aria-label class data-copy data-n dir href rel start tabindex target title type")
	var text strings.Builder
	var open []string
	for tokens := html.NewTokenizer(strings.NewReader(rendered)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case !slices.Contains(tags, token.Data), slices.ContainsFunc(token.Attr, func(a html.Attribute) bool {
			return !slices.Contains(attributes, a.Key) || a.Key == "href" && !Linkable(a.Val)
		}):
			t.Fatalf("%s is in %q", token, rendered)
		case token.Type == html.EndTagToken && (len(open) == 0 || open[len(open)-1] != token.Data):
			t.Fatalf("%s closes %v in %q", token, open, rendered)
		case token.Type == html.EndTagToken:
			open = open[:len(open)-1]
		case token.Data != "br" && token.Data != "hr":
			open = append(open, token.Data)
		}
	}
	if len(open) > 0 {
		t.Fatalf("%v stay open in %q", open, rendered)
	}
	return text.String()
}

func FuzzMarkdown(f *testing.F) {
	fuzzText(f, func(t *testing.T, source string) {
		inertText(t, Markdown(source))
		inertText(t, Markdown(Inert(source)))
	})
}

func FuzzTerminal(f *testing.F) {
	fuzzText(f, func(t *testing.T, output string) {
		shown := inertText(t, Terminal(output))
		if strings.Contains(shown, "\x1b") {
			t.Errorf("an escape is left in %q", shown)
		}
		if !strings.Contains(output, "\r") && strings.Count(shown, "\n") != strings.Count(strings.TrimRight(output, "\n"), "\n") {
			t.Errorf("%q lost a line of %q", shown, output)
		}
	})
}

func FuzzListing(f *testing.F) {
	fuzzText(f, func(t *testing.T, text string) {
		for language, lines := range map[string][]Line{"a.go": DiffLines(text), "a.md": FileLines(text)} {
			var want strings.Builder
			for _, line := range lines {
				want.WriteString(line.Text + "\n")
			}
			rendered := Listing(lines, language)
			// An HTML parser changes carriage returns.
			if got := inertText(t, rendered); got != want.String() && !strings.Contains(text, "\r") {
				t.Errorf("as %s it shows %q, want %q", language, got, want.String())
			}
			if utf8.ValidString(text) && !utf8.ValidString(rendered) {
				t.Errorf("a character is split in %q", rendered)
			}
		}
	})
}

func FuzzTidy(f *testing.F) {
	value := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(strings.TrimSpace(text)))
		decoder.UseNumber()
		_ = decoder.Decode(&value)
		return value
	}
	fuzzText(f, func(t *testing.T, text string) {
		if tidied, isJSON := Tidy(text); !isJSON && tidied != text || !reflect.DeepEqual(value(tidied), value(text)) {
			t.Errorf("%q became %q", text, tidied)
		}
	})
}
