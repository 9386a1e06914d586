package markup

import (
	"fmt"
	"strings"
	"testing"
)

var repeat = strings.Repeat

func ramp(count int, piece func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(piece(i))
	}
	return text.String()
}

func showsPlain(source string) bool { return strings.HasPrefix(Markdown(source), `<p class="typed">`) }

// Most are the shapes in cmark's pathological tests.
var explosive = map[string]string{
	"nested emphasis":            repeat("*a **a ", 10_000) + "b" + repeat(" a** a*", 10_000),
	"closers with no opener":     repeat("a_ ", 60_000),
	"openers with no closer":     repeat("_a ", 60_000),
	"mismatched delimiters":      repeat("*a_ ", 50_000),
	"multiples of three":         "a**b" + repeat("c* ", 50_000),
	"link openers":               repeat("[a", 60_000),
	"link closers":               repeat("a]", 60_000),
	"nested brackets":            repeat("[", 50_000) + "a" + repeat("]", 50_000),
	"unclosed links":             repeat("[a](<b", 30_000),
	"unclosed destinations":      repeat("[a](b", 30_000),
	"unclosed titles":            repeat("[ (](", 30_000),
	"nested images":              repeat("![[]()", 30_000),
	"runs of backticks":          ramp(700, func(i int) string { return "e" + repeat("`", i) }),
	"nested quotes":              repeat("> ", 50_000) + "a",
	"nested list markers":        repeat("- ", 32_000) + "a",
	"lists nested by indent":     ramp(500, func(i int) string { return repeat("  ", i) + "* a\n" }),
	"blank lines in a deep list": repeat("- ", 22) + "a" + repeat("\n", 200_000),
	"a table padded to width":    repeat("|a", 1500) + "\n" + repeat("|-", 1500) + "\n" + repeat("a\n", 3000),
	"more than the size limit":   repeat("a", MaxMarkdown+1),
}

func TestExplosiveMarkdownShowsPlain(t *testing.T) {
	for name, source := range explosive {
		if !showsPlain(source) || inertText(t, Markdown(source)) != source {
			t.Errorf("%s does not show as typed", name)
		}
	}
}

var ordinary = map[string]string{
	"a long report":     repeat("## Part\n\nSome **bold** text, `code`, and a [link](https://example.com/a_b) (with an aside).\n\n- one\n  - two\n\n", 2000),
	"a long table":      "| a | b | c |\n|---|---|---|\n" + repeat("| `snake_case` | **yes** | 12 (3%) |\n", 3000),
	"a long list":       repeat("- [x] **Fixed** `read_file(path)` in [a.go](https://example.com)\n", 3000),
	"a numbered list":   ramp(3000, func(i int) string { return fmt.Sprint(i+1, ". **Fixed** `read_file(path)`\n") }),
	"dense code":        "Here:\n\n```c\n" + repeat("if (*a_b[i] < f(x_y)) { g(*p, q[j]); }\n", 4000) + "```\n",
	"minified JSON":     "Here:\n\n```json\n" + repeat(`{"a_b":[1,[2]]},`, 8000) + "\n```\n",
	"far indented code": "Here:\n\n```\n" + repeat(" ", 200) + "^ the error\n" + repeat(">", 40) + " theirs\n" + repeat("- ", 40) + "\n```\n",
}

func TestLargeOrdinaryMarkdownRenders(t *testing.T) {
	for name, source := range ordinary {
		if showsPlain(source) {
			t.Errorf("%s shows plain", name)
		}
	}
}

func TestCodeInProseIsHighlighted(t *testing.T) {
	if rendered := Markdown("- Run:\n\n  ```go\n  return 1\n  ```"); !strings.Contains(rendered, `<span class="k">return</span>`) {
		t.Errorf("no keyword is marked in %s", rendered)
	}
}

func BenchmarkMarksOfFormulas(b *testing.B) {
	for name, source := range map[string]string{
		"openers": repeat(repeat(`\(`, 400)+`\)`+"\n\n", 300), "dollars": repeat(repeat("$a", 400)+"\n\n", 300),
		"blocks": repeat("\\[\na\n", 40_000), "environments": repeat("\\begin{align}\n", 15_000),
		"cells": "a|b\n-|-\n" + repeat(repeat("\\(`$|", 100)+"\\)\n", 400),
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				Markdown(fmt.Sprint(i, "\n\n", source))
			}
		})
	}
}
