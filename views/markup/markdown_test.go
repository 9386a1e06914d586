package markup_test

import (
	"strings"
	"testing"

	"turnfold/views/markup"
)

func TestProseKeepsWhatTheAgentWrote(t *testing.T) {
	for source, want := range map[string]string{
		"A Vec<String> in __init__.py":  "<p>A Vec&lt;String&gt; in __init__.py</p>",
		"[note]: keep this":             "<p>[note]: keep this</p>",
		"~5 s to ~9 s, ~~gone~~":        "<p>~5 s to ~9 s, <del>gone</del></p>",
		`So \( a_1 < b_1 \) holds, \*.`: `<p>So \( a_1 &lt; b_1 \) holds, *.</p>`,
		"\\[\nx = 1\n\\]":               "<p>\\[<br>\nx = 1<br>\n\\]</p>",
		"[a.go](src/a.go)":              `<p><span class="unlinked" title="src/a.go">a.go</span></p>`,
		"![chart](https://e.com/c.png)": `<p><a href="https://e.com/c.png" target="_blank" rel="noreferrer nofollow">Image: chart</a></p>`,
	} {
		if got := strings.TrimSpace(markup.Markdown(source)); got != want {
			t.Errorf("%q gives\n%s, want\n%s", source, got, want)
		}
	}
}
