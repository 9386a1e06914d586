package markup_test

import (
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"turnfold/views/markup"
)

// found returns the text of each element of the rendered source that matches.
func found(t *testing.T, source, selector string) []string {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(strings.NewReader(markup.Markdown(source)))
	if err != nil {
		t.Fatal(err)
	}
	return page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
}

func TestFormulasKeepTheirSource(t *testing.T) {
	for _, formula := range []string{
		`$x$`, `$a*b + c*d$`, `$O(n \log n)$`, `$O(n log n)$`, `$[0, 1)$`, `$2^{10}$`, `$5$`,
		`$a_1 < b_1$`, `$\text{cost} = \$5$`, `$|x|$`, `$α + β$`,
		`\(E=mc^2\)`, `\( a_i * b_i \)`, `\[ x = 1 \]`, `\[\frac12\]`, `$$\{x\} \, y$$`, "$$a +\nb$$", "\\(a +\nb\\)",
	} {
		for _, around := range []string{"@", "So @, it is.", "**@**", "- (@)", "其中@表示", "It costs $5, and @ holds"} {
			if diff := cmp.Diff([]string{formula}, found(t, strings.Replace(around, "@", formula, 1), "tex-math")); diff != "" {
				t.Errorf("%s in %s: %s", formula, around, diff)
			}
		}
	}
}

func TestDisplayedFormulasAreNotReadAsBlocks(t *testing.T) {
	for _, formula := range []string{
		"\\[\nR\n=\n\\begin{pmatrix}\na & b \\\\[2pt]\nc & d\n\\end{pmatrix}\n\\]", "$$\n\\{x\\} \\, y\n- z\n$$", "$$x^2\n+ y\n> 0$$",
		"$$\nprice = cost * rate\n$$", "\\begin{align*}\na &= b\n- c\n\\end{align*}",
	} {
		for _, indent := range []string{"", "> ", "  "} {
			source := map[string]string{"": "", "> ": "> ", "  ": "- "}[indent] + strings.ReplaceAll("So:\n"+formula+"\nAfter.", "\n", "\n"+indent)
			if diff := cmp.Diff([]string{formula}, found(t, source, "tex-math.display")); diff != "" ||
				!strings.Contains(markup.Markdown(source), "After.") {
				t.Errorf("%q: %s", source, diff)
			}
		}
	}
	if diff := cmp.Diff([]string{"x^2"}, found(t, "```math\nx^2\n```", "tex-math.display")); diff != "" {
		t.Error(diff)
	}
}

func TestPricesAndVariablesAreNotFormulas(t *testing.T) {
	for _, source := range []string{
		"$5 and $10", "$5-$10", "$3/$15 a million", "from $1.50 to $2", "$20 (US$)",
		"$5, or 10$", "$5-10$", "5$ or 6$", "价格是$5到10$", "$5/月，$50/年",
		"$HOME/$USER", "$PATH:$HOME/bin", "${A}${B}", "$(pwd)/$(date)", "$1 and $2", "$a,$b", "$? and $@ and $#", `"$a" = "$b"`, "$x=$y", "$a$b",
		"$PROJECT_DIR$/src", "echo $$ and then kill $$", "DO $$ BEGIN SELECT 1; END $$",
		"$ ls\n$ pwd", "user$ and data$", "^a$ or ^b$", "$scope.$watch",
		"$$ to $$$", `\$x\$`, `s/\(a\)/b/`, `\(see the notes\)`, `\[1\]`, "`$x$`", "$a `b$`", "$$\nnever closed\n\n- a list\n\n$$ here", "$A$1",
	} {
		if got := found(t, source, "tex-math"); len(got) > 0 {
			t.Errorf("%q has the formulas %q", source, got)
		}
	}
}
