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

func (b *bench) inBrowser(s server, typical, giant, giantFile string) {
	path, found := launcher.LookPath()
	if !found {
		check(errors.New("no Chromium was found"))
	}
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0).Set("disable-component-update").Set("disable-gpu")
	browser := rod.New().ControlURL(process.MustLaunch()).MustConnect()
	defer process.Cleanup()
	defer process.Kill()
	open := func(address string) (*rod.Browser, *rod.Page) {
		profile := browser.MustIncognito()
		page := profile.MustPage().MustSetViewport(1440, 900, 1, false)
		page.MustSetExtraHeaders("Authorization", "Bearer "+token)
		// The profile's own start-up is not the page's.
		time.Sleep(300 * time.Millisecond)
		return profile, page.MustNavigate(address)
	}
	paint := func(address string) (took time.Duration, bytes int) {
		return median(7, func() time.Duration {
			profile, page := open(address)
			defer profile.MustClose()
			millis := page.MustEval(firstPaint).Num()
			time.Sleep(300 * time.Millisecond)
			bytes = page.MustEval(transferred).Int()
			return time.Duration(millis * float64(time.Millisecond))
		}), bytes
	}

	file := b.baseline()
	static := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, file) }))
	defer static.Close()
	baseline, _ := paint(static.URL + "/baseline")
	row("S: first paint of a static page", "%s", round(baseline))
	for _, page := range [][2]string{{"the list", "/"}, {"a typical session", typical}, {"the giant session", giant}} {
		took, bytes := paint(s.url + page[1])
		row("First paint of "+page[0], "%s, %d KB", ratio(took, baseline, "S"), bytes/1000)
	}

	_, page := open(s.url + giant + "?end=1")
	page.MustWaitLoad()
	chat := sample.NewChat("appended", time.Now())
	row("An appended line becomes visible in the giant session", "%s", round(median(11, func() time.Duration {
		time.Sleep(500 * time.Millisecond)
		text := fmt.Sprint("appended at ", time.Now().UnixNano())
		page.MustEval(`(text) => { window.shown = new Promise((shown) => new MutationObserver(() =>
			[...document.querySelectorAll(".typed")].at(-1).textContent == text && shown()).observe(document.body, {childList: true, subtree: true})) }`, text)
		lines := chat.User(text).Lines
		return timed(func() {
			check(sample.Append(giantFile, lines[len(lines)-1]))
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
