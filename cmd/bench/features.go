//go:build linux

package main

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// giantSession returns the giant's file and its id.
func (b *bench) giantSession() (file, id string) {
	file = must(filepath.Glob(filepath.Join(b.giant, "*.jsonl")))[0]
	return file, strings.TrimSuffix(filepath.Base(file), ".jsonl")
}

// features times the pages beside the chat, and the commands that read the store.
func (b *bench) features() {
	b.run("data", "index", b.archive, b.giant)
	_, id := b.giantSession()
	b.firstUsage()
	s := b.serve("data", b.archive, b.giant)
	s.awaitIdle()
	sessions := s.sessions()
	typical := sessions[len(sessions)/2]
	firstAndAgain := func(path string) string {
		first := s.time(path)
		return round(first) + ", then " + round(median(5, func() time.Duration { return s.time(path) }))
	}
	for _, tab := range [][2]string{{"Summary", "/summary"}, {"Files changed", "/files"}, {"Pull request text", "/pull-request"}} {
		row(tab[0]+": a typical session; the giant", "%s; %s", firstAndAgain(typical+tab[1]), firstAndAgain("/sessions/"+id+tab[1]))
	}
	row("The giant's files and edits, each opened, p95", "%s", round(percentile(s.read("/sessions/"+id+"/files", 40), 95)))
	for _, page := range [][2]string{
		{"Why " + b.file, "/why?q=" + url.QueryEscape(b.file)},
		{"Why its line 20", "/why?q=" + url.QueryEscape(b.file+":20")},
		{"Sources", "/sources"},
		{"What was skipped", "/skipped"},
		{"What needs you", "/needs"},
		{"The filter's menus", "/menus"},
		{"Shares", "/shares"},
	} {
		row(page[0], "%s", firstAndAgain(page[1]))
	}
	s.stop()
	for _, args := range [][]string{{"list"}, {"usage"}, {"sources"}, {"why", b.file}} {
		took, peak := b.run("data", args...)
		row(fmt.Sprint("turnfold ", strings.Join(args, " ")), "%s, peak %d MB", round(took), peak)
	}
}

// firstUsage times the first report of two servers. The second has had a page open, which is when it reads the ledgers.
func (b *bench) firstUsage() {
	s := b.serve("data", b.archive, b.giant)
	s.awaitIdle()
	asFirstPage := s.time("/usage")
	s.stop()

	s = b.serve("data", b.archive, b.giant)
	defer s.stop()
	s.awaitIdle()
	s.time("/changes")
	time.Sleep(time.Second)
	row("/usage: as the first page; a second after another; again", "%s; %s; %s",
		round(asFirstPage), round(s.time("/usage")), round(s.time("/usage")))
}
