//go:build linux

package main

import (
	"path/filepath"
	"regexp"
	"strings"

	"turnfold/replay/formats/sample"
)

const (
	hugeOutputBytes = 50_000_000
	longAnswerBytes = 250_000
	// answerSection has a little of everything that is slow to draw.
	answerSection = "## %s %s\n\n- **%s %s** [%s](https://example.com) `%s`\n\n```go\nfunc %s() { return %s }\n```\n\n|a|b|\n|-|-|\n|%s|%s|\n"
)

var (
	hitLink   = regexp.MustCompile(`class="hit" href="([^"]+)"`)
	wholeLink = regexp.MustCompile(`hx-get="([^"]+whole=1)"`)
)

func (w writer) text(bytes int, format string) string {
	var text strings.Builder
	for text.Len() < bytes {
		text.WriteString(w.lines(1, format))
	}
	return text.String()
}

// largeTexts measures sessions whose single texts are huge.
func (b *bench) largeTexts() {
	b.hugeOutput()
	b.longAnswers()
}

func (b *bench) hugeOutput() {
	dir, c := filepath.Join(b.work, "output"), newChat("output", 0)
	output := newWriter(0).text(hugeOutputBytes, proseLine) + "haystack needle\n"
	check(c.User("Show the log.").Tool("Bash", sample.Object{"command": "cat log"}, output).Answer("Done.").Flush(dir))
	took, peak := b.run("output-data", "index", dir)
	row("A 50 MB tool output, indexed", "%s, peak %d MB", round(took), peak)
	s := b.serve("output-data", dir)
	defer s.stop()
	s.awaitIdle()
	results, took := s.get("/search?q=haystack+needle", false)
	row("A search that hits its last line", "%s, peak %d MB", round(took), peakMegabytes(s.command.Process))
	page, took := s.get(firstLink(hitLink, results), false)
	row("That hit, opened", "%s, %d KB, peak %d MB", round(took), len(page)/1000, peakMegabytes(s.command.Process))
}

func (b *bench) longAnswers() {
	dir, c, w := filepath.Join(b.work, "answers"), newChat("answers", 0), newWriter(0)
	for range 20 {
		c.User("Go on.").Answer(w.text(longAnswerBytes, answerSection))
	}
	check(c.Flush(dir))
	b.run("answers-data", "index", dir)
	s := b.serve("answers-data", dir)
	defer s.stop()
	s.awaitIdle()
	session := s.sessions()[0]
	page, took := s.get(session, false)
	row("Twenty 250 KB answers: their page", "%s, %d KB", round(took), len(page)/1000)
	whole, took := s.get(firstLink(wholeLink, page), true)
	row("One of them, shown whole", "%s, %d KB", round(took), len(whole)/1000)
}
