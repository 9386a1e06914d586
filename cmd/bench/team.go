//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"turnfold/replay"
)

const teamLinks = 10_000

var wrkRequests = regexp.MustCompile(`(\d+) requests in`)

// member is a browser that has signed in to a team server.
type member struct {
	server
	*http.Client
}

func (m member) do(request *http.Request) []byte {
	response, err := m.Do(request)
	check(err)
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s %s: %s", request.Method, request.URL.Path, response.Status))
	}
	return body
}

func (m member) open(path string) []byte {
	return m.do(must(http.NewRequest(http.MethodGet, m.url+path, nil)))
}

// upload publishes a snapshot, and returns its link.
func (m member) upload(token, parameters string, snapshot []byte) string {
	request := must(http.NewRequest(http.MethodPost, m.url+"/api/shares?"+parameters, bytes.NewReader(snapshot)))
	request.Header.Set("Authorization", "Bearer "+token)
	var receipt struct{ URL string }
	check(json.Unmarshal(m.do(request), &receipt))
	return receipt.URL
}

// snapshot makes what a link holds by default: one to eight turns, with their calls and without output.
func snapshot(n int) []byte {
	w := newWriter(n)
	events := []replay.Event{{Kind: replay.About, Facts: &replay.Facts{Dir: fmt.Sprint("~/project", n%40)}}}
	for range 1 + w.IntN(8) {
		events = append(events, replay.Event{Kind: replay.Prompt, Text: w.lines(1+w.IntN(3), proseLine)})
		for range w.IntN(20) {
			events = append(events, replay.Event{Kind: replay.Message, Text: w.lines(1, proseLine)},
				replay.Event{Kind: replay.Call, Tool: &replay.Tool{Name: "Bash", Kind: replay.ToolRun, Target: w.lines(1, codeLine)}})
		}
		events = append(events, replay.Event{Kind: replay.Message, Text: w.lines(2+w.IntN(8), "- "+proseLine)})
	}
	return must(json.Marshal(map[string]any{"format": "turnfold/1", "id": strconv.Itoa(n), "agent": "claude-code", "events": events}))
}

func (b *bench) team() {
	provider := must(mockoidc.Run())
	defer func() { check(provider.Shutdown()) }()
	b.env = []string{"TURNFOLD_OIDC_CLIENT_SECRET=" + provider.ClientSecret}
	s := b.serve("team", "--oidc-issuer", provider.Issuer(), "--oidc-client-id", provider.ClientID, "--allow-domain", "example.com")
	defer s.stop()
	m := member{s, &http.Client{Jar: must(cookiejar.New(nil))}}
	m.open("/team/sign-in")

	var tokens []string
	for n := range 20 {
		tokens = append(tokens, strings.TrimSpace(string(must(b.command("team", "publishers", "add", fmt.Sprint("author", n)).Output()))))
	}
	var link string
	for n := range teamLinks {
		link = m.upload(tokens[n%len(tokens)], "", snapshot(n))
	}
	for bytes.Contains(m.open("/team"), []byte("still being added")) {
		time.Sleep(time.Second)
	}
	row("A team server with 10,000 links: its disk; its memory", "%d MB; %d MB",
		size(filepath.Join(b.work, "team"))/1e6, peakMegabytes(s.command.Process))
	cookie := m.Jar.Cookies(must(url.Parse(link)))[0].String()
	row("  A public link", "%s", s.load(m.upload(tokens[0], "readers=anyone", snapshot(teamLinks-1)), cookie))
	row("  A members-only link", "%s", s.load(link, cookie))
	for _, path := range []string{"/team", "/team?q=author:author7", "/team?q=" + b.common, "/team/search?q=" + b.common,
		"/team/search?q=" + b.rare, "/team/search?q=" + b.common + "+" + b.rare, "/team/search?q=" + b.common + "+author:author7"} {
		const runs = 21
		before := s.cpuTime()
		took := median(runs, func() time.Duration { return timed(func() { m.open(path) }) })
		row("  "+path, "%s, and %s of CPU", round(took), round((s.cpuTime()-before)/runs))
	}
}

// load also gives the server's CPU time for a request, which holds on a busy machine too.
func (s server) load(link, cookie string) string {
	before := s.cpuTime()
	report, err := exec.Command("wrk", "-t1", "-c50", "-d5s", "-H", "Accept-Encoding: gzip", "-H", "Cookie: "+cookie, link).Output()
	if err != nil || bytes.Contains(report, []byte("Non-2xx")) {
		return "not measured: wrk is missing, or got errors"
	}
	each := (s.cpuTime() - before) / time.Duration(must(strconv.Atoi(string(wrkRequests.FindSubmatch(report)[1]))))
	return fmt.Sprintf("%s requests a second, and %d µs of CPU each", wrkRate.FindSubmatch(report)[1], each.Microseconds())
}
