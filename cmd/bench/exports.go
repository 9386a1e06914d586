//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"turnfold/replay/formats/sample"
)

var (
	exportFormats = []string{"html", "md", "json"}
	previewFrame  = regexp.MustCompile(`title="Preview" src="([^"]+)"`)
)

func (b *bench) exports() {
	b.run("exports", "index", b.giant)
	file, id := b.giantSession()
	command := func(args ...string) string {
		took, peak := b.run("exports", args...)
		return fmt.Sprintf("%s, peak %d MB", round(took), peak)
	}
	for _, format := range exportFormats {
		export := func(content string) string { return command("export", id, "--format", format, "--content", content) }
		row("The giant, exported as "+format+": its work; all", "%s; %s", export("work"), export("all"))
	}
	row("The same from its file, as html", "%s", command("export", file))
	row("The giant, by turnfold show", "%s", command("show", id))
	row("The giant, shared: its work; all", "%s; %s", command("share", id, "--yes"), command("share", id, "--yes", "--content", "all"))
	b.exportsFromPages("/sessions/" + id)
	b.giantLink(id)
	b.nestedSubagents()
}

// alone gives some requests a server of their own, so that its peak memory is theirs.
func (b *bench) alone(data, folder string, requests func(server) string) string {
	s := b.serve(data, folder)
	defer s.stop()
	s.awaitIdle()
	return fmt.Sprintf("%s, peak %d MB", requests(s), peakMegabytes(s.command.Process))
}

// download gives the size too, which shows that the whole file was made.
func download(path string) func(server) string {
	return func(s server) string {
		body, took := s.get(path, false)
		return fmt.Sprintf("%s for %.1f MB", round(took), float64(len(body))/1e6)
	}
}

// preview loads the form, which makes the snapshot, and then the page inside it.
func preview(session string) func(server) string {
	return func(s server) string {
		form, took := s.get(session+"/share", false)
		return round(took + s.time(links(previewFrame, form)[0]))
	}
}

func (b *bench) exportsFromPages(session string) {
	for _, format := range exportFormats {
		export := func(content string) string {
			return b.alone("exports", b.giant, download(session+"/export?format="+format+"&content="+content))
		}
		row("The giant, downloaded as "+format+": its work; all", "%s; %s", export("work"), export("all"))
	}
	row("The giant's share preview", "%s", b.alone("exports", b.giant, preview(session)))
}

func (b *bench) giantLink(id string) {
	_, token, _ := strings.Cut(strings.TrimSpace(string(must(b.command("exports", "share", id, "--yes").Output()))), "/s/")
	link := "/s/" + token
	row("The giant's link: its first page; a missing word", "%s", b.alone("exports", b.giant, func(s server) string {
		opened := s.time(link)
		if hits, _ := s.get(link+"/find?q=the", true); !strings.Contains(hits, `class="hit"`) {
			check(fmt.Errorf("%s/find finds nothing", link))
		}
		// A link's pages are cached, so each search needs a word of its own.
		n := 0
		searched := median(3, func() time.Duration {
			n++
			return s.time(fmt.Sprint(link, "/find?q=nowhereatall", n))
		})
		return round(opened) + "; " + round(searched)
	}))
	row("The giant's link as Markdown", "%s", b.alone("exports", b.giant, download(link+".md")))
}

func (b *bench) nestedSubagents() {
	depths := []int{500, 2000}
	dir := filepath.Join(b.work, "nested")
	ids := []string{generateNested(dir, depths[0]), generateNested(dir, depths[1])}
	b.run("nested-data", "index", dir)
	both := func(name, verb string, flags ...string) {
		var took [2]time.Duration
		for i, id := range ids {
			took[i], _ = b.run("nested-data", append([]string{verb, id, "--content", "all"}, flags...)...)
		}
		row(fmt.Sprintf("Subagents nested %d; %d deep, %s", depths[0], depths[1], name), "%s; %s", round(took[0]), round(took[1]))
	}
	for _, format := range exportFormats {
		both("as "+format, "export", "--format", format)
	}
	both("shared", "share", "--yes")
	row("The same, previewed", "%s", b.alone("nested-data", dir, func(s server) string {
		return preview("/sessions/"+ids[0])(s) + "; " + preview("/sessions/"+ids[1])(s)
	}))
}

// generateNested writes a session in which each subagent starts the next.
func generateNested(dir string, depth int) (id string) {
	session := newChat(fmt.Sprint("nested", depth), 0)
	for n, c := 0, session; n <= depth; n++ {
		next := fmt.Sprint("a", n)
		call := c.User("Look deeper").Call("Agent", sample.Object{"description": "Go on", "prompt": "Look deeper"})
		check(c.Result(call, "Done", false, sample.Object{"agentId": next}).Answer("Done").Flush(dir))
		c = session.Subagent(next)
	}
	return session.ID
}
