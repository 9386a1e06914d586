package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"turnfold/replay/formats/sample"
)

func TestExportsTakeContentAndRanges(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	markedChat(w)
	for _, format := range exportFormats {
		export := func(args ...string) string {
			return w.ok(append([]string{"export", "s", "--format", format}, args...)...)
		}
		usual := map[string]string{"html": "work", "md": "work", "json": "all"}[format]
		equal(t, format+" by default", marksIn(export()), marksIn(export("--content", usual)))
		holds(t, export("--content", "all"),
			slices.Concat(proseMarks, workMarks, outsideMarks, []string{"mark-output", "mark-thinking", "mark-subagent-output", "mark-rewound"})...)
		equal(t, format, marksIn(export("--turns", "2", "--content", "messages")), slices.Sorted(slices.Values(proseMarks)))
		// The PNG signature, in base 64.
		lacks(t, export("--content", "work"), append(outputMarks, "iVBORw0KGg", "mark-compaction", "mark-rewound")...)
	}
}

func TestExportIsRedactedUnlessToldNotTo(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	chat := sample.NewChat("s", longAgo).User("Deploy").Answer("Use postgres://app:" + "Zk83hfQp1x@db from /home/dev/app")
	w.write(chat)
	file := chat.Path(w.chats)
	for _, format := range exportFormats {
		lacks(t, w.ok("export", file, "--format", format), "Zk83hfQp1x", "/home/dev")
		holds(t, w.ok("export", file, "--format", format, "--no-redact"), "Zk83hfQp1x", "/home/dev/app")
	}
	w.fails("cannot go with --no-redact", "export", file, "--no-redact", "--hide", "app")
	w.fails("is not html, md or json", "export", file, "--format", "pdf")
	w.fails("is the transcript itself", "export", file, "-o", file)
	if _, err := os.Stat(w.data); err == nil {
		t.Error("exporting a file made a data folder")
	}
}

func TestRedactedJSONReadsBackUnchanged(t *testing.T) {
	t.Parallel()
	w, elsewhere := newWorld(t), newWorld(t)
	markedChat(w)
	for _, content := range []string{"all", "messages"} {
		file := filepath.Join(w.home, content+".json")
		equal(t, "standard output", w.ok("export", "s", "--content", content, "-o", file), "")
		written, err := os.ReadFile(file)
		must(t, err)
		equal(t, "exported again", elsewhere.ok("export", file, "--format", "json"), string(written))
	}
	shown := func(s *server) []string { return texts(s.page("/sessions/s").Find("h1, #tabs, article")) }
	equal(t, "the page", shown(elsewhere.serve(filepath.Join(w.home, "all.json"))), shown(w.serve()))
}

func TestHTMLExportWorksOffline(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn().User("Show me").Answer("![chart](http://127.0.0.1:1/chart.png) <script>alert(1)</script>"))
	file := filepath.Join(w.home, "chat.html")
	w.ok("export", "s", "-o", file, "--content", "all")
	b := newProfile(t).newTab(phone)
	b.visit("file://" + file)
	b.click("[data-fold] > summary")
	b.click(".call > summary")
	b.awaitText(".call", "upload.go:12")
	b.awaitText("#turns", "<script>alert(1)</script>")
	equal(t, "styled, and it fits", b.eval(`getComputedStyle(document.body).margin + " " + (document.documentElement.scrollWidth <= innerWidth)`), "0px true")
	equal(t, "requests", b.requested(), []string{"file://" + file})
}

// trustingRender is a Markdown renderer that, like GitHub's, lets HTML through.
func trustingRender(t *testing.T, source string) *goquery.Document {
	t.Helper()
	var out bytes.Buffer
	must(t, goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).
		Convert([]byte(source), &out))
	return parse(t, out.String())
}

func TestMarkdownExportReadsWell(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(sample.NewChat("s", longAgo).User("Fix *both*\n1. now").Bash("go test", "Exit code 1\nFAIL").Edit("a.go", 3, "-old", "+new").
		Answer("**Fixed** in `Vec<T>`; see [the docs](https://example.com/@team/a#12).\n\n| a | b |\n|---|---|\n| 1 | 2 |"))
	page := trustingRender(t, w.ok("export", "s", "--format", "md", "--content", "all"))
	equal(t, "prompt", text(page.Find("blockquote")), "Fix *both* 1. now")
	equal(t, "seam", texts(page.Find("details > summary")), []string{"2 tool calls · 1 failed · Tests failed, edits since"})
	equal(t, "blocks", attributes(page.Find("details pre code"), "class"), []string{"language-sh", "", "language-diff"})
	equal(t, "answer", texts(page.Find("body > p > strong, body > p > code, td")), []string{"Fixed", "Vec<T>", "1", "2"})
	equal(t, "link", attributes(page.Find("a"), "href"), []string{"https://example.com/@team/a#12"})
}

func TestMarkdownExportStaysInert(t *testing.T) {
	t.Parallel()
	const image = "<img src=x>"
	texts := []string{
		"</details>" + image, "<!-- open", "```\nopen fence", "````\n" + image + "\n```",
		"![x](http://127.0.0.1:1/x)", "![x][r]\n\n[r]: http://127.0.0.1:1/x",
		"[x](javascript:alert(1))", "[x](java&#115;cript:alert(1))", "[x](\njavascript:alert(1))", `[x](javascript\:alert(1))`, "[x](<javascript:alert(1)>)",
		"    " + image, `\` + image, `\\` + image, "<\x1b[0mimg src=x>", "| a | b |\n|---|---|\n| `x | " + image + "` |", "`` ` ``" + image + "`",
		"Ask @octocat (@octocat), and it fixes #12",
	}
	w := newWorld(t)
	for i, hostile := range texts {
		chat := sample.NewChat(string(rune('a'+i)), longAgo).Title(hostile).User(hostile).Think(hostile).Bash(hostile, hostile)
		chat.Tool("TodoWrite", sample.Object{"todos": []sample.Object{{"content": hostile}}}, "ok").
			Say(hostile).Tool(hostile, sample.Object{"query": hostile}, "ok")
		w.write(chat.Say("- a list").Answer(hostile).User("Next").Answer("# The end"))
		page := trustingRender(t, w.ok("export", chat.Path(w.chats), "--format", "md", "--content", "all"))
		equal(t, hostile+": live markup", page.Find(`img, script, a:not([href^="http"])`).Length(), 0)
		equal(t, hostile+": what follows", text(page.Find("body > h1").Last()), "The end")
		page.Find("code").Remove()
		lacks(t, strings.Join(strings.Fields(page.Text()), " "), "@octocat", "#12")
	}
}
