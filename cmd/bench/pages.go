//go:build linux

package main

import (
	"fmt"
	"html"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

var (
	sessionLink = regexp.MustCompile(`href="([^"]+)" data-session`)
	lazyLink    = regexp.MustCompile(`hx-get="([^"]+)" hx-trigger="fill"`)
	wrkRate     = regexp.MustCompile(`Requests/sec:\s*(\d+)`)
)

func links(pattern *regexp.Regexp, page string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func firstLink(pattern *regexp.Regexp, page string) string {
	found := links(pattern, page)
	if len(found) == 0 {
		check(fmt.Errorf("the page has no link like %s", pattern))
	}
	return found[0]
}

func (s server) sessions() []string {
	list, _ := s.get("/?shown=300", true)
	return links(sessionLink, list)
}

// read opens a page and then up to count of its folds, calls and further pages, each for the first time.
func (s server) read(path string, count int) []time.Duration {
	page, took := s.get(path, false)
	times := []time.Duration{took}
	for queue := links(lazyLink, page); len(queue) > 0 && len(times) <= count; queue = queue[1:] {
		page, took = s.get(queue[0], true)
		// One link leads deeper, and the last one further on.
		if next := links(lazyLink, page); len(next) > 0 {
			queue = append(queue, next[len(next)/3], next[len(next)-1])
		}
		times = append(times, took)
	}
	return times
}

func (b *bench) pages() {
	b.run("data", "index", b.archive, b.giant)
	_, id := b.giantSession()
	giant := "/sessions/" + id
	s := b.serve("data", b.archive, b.giant)
	defer s.stop()
	s.awaitIdle()

	var times []time.Duration
	sessions := s.sessions()
	for _, session := range sessions {
		times = append(times, s.read(session, 6)...)
	}
	row("Server time for a page, fold or call, p50; p95", "%s; %s", round(percentile(times, 50)), round(percentile(times, 95)))
	times = append(s.read(giant, 300), s.read(giant+"?end=1", 100)...)
	row("The same in the giant session", "%s; %s", round(percentile(times, 50)), round(percentile(times, 95)))
	for _, page := range [][2]string{
		{"The list", "/"},
		{"Search the giant for " + b.common, "/search?session=" + id + "&q=" + url.QueryEscape(b.common)},
	} {
		row(page[0], "%s", round(median(21, func() time.Duration { return s.time(page[1]) })))
	}
	b.searches(s)
	typical := sessions[len(sessions)/2]
	row("Peak memory serving both", "%d MB", peakMegabytes(s.command.Process))

	link := strings.TrimSpace(string(must(b.command("data", "share", strings.TrimPrefix(typical, "/sessions/"), "--yes").Output())))
	report, err := exec.Command("wrk", "-t1", "-c50", "-d5s", "-H", "Accept-Encoding: gzip", link).Output()
	if err != nil || strings.Contains(string(report), "Non-2xx") {
		row("One share page, requests a second", "not measured: wrk is missing, or got errors")
	} else {
		row("One share page, requests a second", "%s", wrkRate.FindSubmatch(report)[1])
	}
}

// filters times the list and usage on the tiny sessions. A filter that matches nothing must look at them all.
func (s server) filters() {
	slowest := func(path string, queries ...string) (worst time.Duration) {
		for _, text := range queries {
			worst = max(worst, median(11, func() time.Duration { return s.time(path + "?q=" + url.QueryEscape(text)) }))
		}
		return worst
	}
	filtered := slowest("/", "project:project7", "model:sonnet after:90d before:80d", "state:failed", "is:starred", "file:a.go", "tool:web")
	row("20,000 tiny sessions: the slowest filtered list", "%s", round(filtered))
	first := s.time("/usage")
	again := slowest("/usage", "", "days:30", "project:project7", "model:sonnet")
	row("20,000 tiny sessions: usage, first; the slowest again", "%s; %s", round(first), round(again))
}
