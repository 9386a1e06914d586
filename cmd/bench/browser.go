//go:build linux

package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"

	"turnfold/replay/formats/sample"
)

// The turns are in the HTML, so the first contentful paint shows them.
const firstPaint = `() => new Promise((painted) => new PerformanceObserver((list) => {
	for (const entry of list.getEntriesByName("first-contentful-paint")) painted(entry.startTime);
}).observe({type: "paint", buffered: true}))`

const transferred = `() => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)`

const awaitPrompt = `(text) => {
	const isLast = () => [...document.querySelectorAll(".typed")].at(-1).textContent == text;
	window.shown = new Promise((shown) => {
		new MutationObserver(() => isLast() && shown()).observe(document.body, {childList: true, subtree: true});
	});
}`

const paintRounds = 7

func (b *bench) inBrowser() {
	b.run("data", "index", b.archive, b.giant)
	s := b.serve("data", b.archive, b.giant)
	defer s.stop()
	s.awaitIdle()

	path, found := launcher.LookPath()
	if !found {
		check(errors.New("no Chromium was found"))
	}
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).Set("disable-component-update").Set("disable-gpu")
	browser := rod.New().ControlURL(process.MustLaunch()).MustConnect()
	defer process.Cleanup()
	defer process.Kill()
	b.firstPaints(browser, s)
	b.appendedLine(browser, s)
}

func openInFreshProfile(browser *rod.Browser, address string) (profile *rod.Browser, page *rod.Page) {
	profile = browser.MustIncognito()
	page = profile.MustPage().MustSetViewport(1440, 900, 1, false)
	page.MustSetExtraHeaders("Authorization", "Bearer "+token)
	// The profile's own start-up is not the page's.
	time.Sleep(300 * time.Millisecond)
	return profile, page.MustNavigate(address)
}

// firstPaints takes the pages in turn, so that other work on the machine slows the baseline as much as the rest.
func (b *bench) firstPaints(browser *rod.Browser, s server) {
	file := b.baseline()
	static := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) }))
	defer static.Close()
	_, giant := b.giantSession()
	sessions := s.sessions()
	pages := []struct {
		name, address string
		times         []time.Duration
		bytes         int
	}{
		{address: static.URL + "/baseline"},
		{name: "the list", address: s.url + "/"},
		{name: "a typical session", address: s.url + sessions[len(sessions)/2]},
		{name: "the giant session", address: s.url + "/sessions/" + giant},
	}
	for n := range paintRounds * len(pages) {
		measured := &pages[n%len(pages)]
		profile, page := openInFreshProfile(browser, measured.address)
		measured.times = append(measured.times, time.Duration(page.MustEval(firstPaint).Num()*float64(time.Millisecond)))
		measured.bytes = page.MustWaitLoad().MustEval(transferred).Int()
		profile.MustClose()
	}
	baseline := percentile(pages[0].times, 50)
	row("S: first paint of a static page", "%s", round(baseline))
	for _, page := range pages[1:] {
		row("First paint of "+page.name, "%s, %d KB", ratio(percentile(page.times, 50), baseline, "S"), page.bytes/1000)
	}
}

func (b *bench) appendedLine(browser *rod.Browser, s server) {
	file, id := b.giantSession()
	_, page := openInFreshProfile(browser, s.url+"/sessions/"+id+"?end=1")
	page.MustWaitLoad()
	// The first line is left out. It would be a second root, and later rows would share only what follows it.
	chat := sample.NewChat("appended", time.Now()).User("Start")
	row("An appended line becomes visible in the giant session", "%s", round(median(11, func() time.Duration {
		time.Sleep(500 * time.Millisecond)
		text := fmt.Sprint("appended at ", time.Now().UnixNano())
		page.MustEval(awaitPrompt, text)
		lines := chat.User(text).Lines
		return timed(func() {
			check(sample.Append(file, lines[len(lines)-1]))
			page.MustEval(`() => window.shown`)
		})
	})))
}

func (b *bench) baseline() string {
	if b.baselinePage == "" {
		dir := filepath.Join(b.work, "demo")
		b.baselinePage = filepath.Join(b.work, "baseline.html")
		b.run("data", "export", must(sample.Demo(dir, time.Now())).Path(dir), "-o", b.baselinePage)
	}
	return b.baselinePage
}
