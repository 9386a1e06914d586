package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

const (
	desktop = 1440
	phone   = 390
)

func findChromium() (string, bool) {
	if path, err := exec.LookPath(os.Getenv("TURNFOLD_CHROMIUM")); err == nil {
		return path, true
	}
	return launcher.LookPath()
}

// windowFeatures draw parts of each profile's window as web pages, or start processes ahead of need. They cost more than most tests.
var windowFeatures = []string{
	"InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup",
	"PreloadTopChromeWebUI", "SpareRendererForSitePerProcess",
}

var chromium = sync.OnceValues(func() (*rod.Browser, error) {
	path, _ := findChromium()
	// Chromium refuses to run as root in its sandbox.
	process := launcher.New().Bin(path).Leakless(false).NoSandbox(os.Geteuid() == 0)
	process.Set("disable-component-update").Set("disable-gpu").Set("disable-quic").Append("disable-features", windowFeatures...)
	address, err := process.Launch()
	if err != nil {
		return nil, err
	}
	atExit = append(atExit, process.Kill, process.Cleanup)
	browser := rod.New().ControlURL(address).NoDefaultDevice()
	return browser, browser.Connect()
})

// profile is a browser with no cookies and no cache.
type profile struct {
	t testing.TB
	*rod.Browser
}

func newProfile(t testing.TB) profile {
	t.Helper()
	_, found := findChromium()
	needs(t, found, "no Chromium was found; install it, or name it in TURNFOLD_CHROMIUM")
	shared, err := chromium()
	must(t, err)
	browser, err := shared.Incognito()
	must(t, err)
	// Chromium has been seen never to answer this.
	t.Cleanup(func() { _ = browser.Timeout(patience).Close() })
	return profile{t, browser}
}

// tab is a page. Any error in its script, and anything that the CSP blocks, fails the test.
type tab struct {
	t testing.TB
	*rod.Page

	mutex    sync.Mutex
	requests []string
	problems []string
}

func (p profile) newTab(width int) *tab {
	p.t.Helper()
	page, err := p.Page(proto.TargetCreateTarget{})
	must(p.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	b := &tab{t: p.t, Page: page.Context(ctx)}
	b.resize(width)
	note := func(list *[]string, item string) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		*list = append(*list, item)
	}
	go b.EachEvent(
		func(e *proto.NetworkRequestWillBeSent) { note(&b.requests, e.Request.URL) },
		func(e *proto.RuntimeExceptionThrown) { note(&b.problems, e.ExceptionDetails.Exception.Description) },
		func(e *proto.PageJavascriptDialogOpening) { note(&b.problems, "a dialog opened: "+e.Message) },
		func(e *proto.LogEntryAdded) {
			if e.Entry.Source == proto.LogLogEntrySourceSecurity {
				note(&b.problems, e.Entry.Text)
			}
		},
	)()
	p.t.Cleanup(func() {
		cancel()
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if len(b.problems) > 0 {
			p.t.Errorf("in the browser:\n%s", strings.Join(b.problems, "\n"))
		}
	})
	return b
}

func (p profile) allowClipboard(b *tab) {
	p.t.Helper()
	must(p.t, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(b))
	clipboard := []proto.BrowserPermissionType{
		proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite,
	}
	must(p.t, proto.BrowserGrantPermissions{Permissions: clipboard, BrowserContextID: p.BrowserContextID}.Call(p))
}

// browse opens one of the owner's pages in a fresh profile.
func (s *server) browse(path string, width int) *tab {
	s.t.Helper()
	b := newProfile(s.t).newTab(width)
	address, err := url.Parse(s.url + path)
	must(s.t, err)
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&token="+ownerToken, "&")
	b.visit(address.String())
	return b
}

func (b *tab) visit(address string) {
	b.t.Helper()
	must(b.t, b.Timeout(patience).Navigate(address))
	// A plain address of the owner's leads on to the secret folder.
	b.await(`document.readyState == "complete" && !document.body?.hidden`)
}

func (b *tab) resize(width int) {
	b.t.Helper()
	must(b.t, b.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: 900, DeviceScaleFactor: 1}))
}

// prelude gives test expressions short names.
const prelude = `const $ = (s) => document.querySelector(s), $$ = (s) => [...document.querySelectorAll(s)];`

func (b *tab) try(expression string) (string, error) {
	result, err := b.Timeout(patience).Eval(`async () => { ` + prelude + ` return String(await (` + expression + `)) }`)
	if err != nil {
		return "", err
	}
	return result.Value.Str(), nil
}

// eval returns the value of a JavaScript expression as a string.
func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := b.try(expression)
	must(b.t, err)
	return value
}

// await waits until a JavaScript expression is truthy in a page that has arrived whole, across page loads.
func (b *tab) await(expression string) {
	b.t.Helper()
	eventually(b.t, expression, func() bool {
		value, _ := b.try(`document.readyState != "loading" && !!(` + expression + `)`)
		return value == "true"
	})
}

// awaitText waits until the text is in view inside the first element that matches.
func (b *tab) awaitText(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`$(%q).innerText.includes(%q)`, selector, text))
}

func (b *tab) element(selector string) *rod.Element {
	b.t.Helper()
	element, err := b.Timeout(patience).Element(selector)
	must(b.t, err)
	return element
}

// click clicks with the mouse, once the element is there and nothing covers it.
func (b *tab) click(selector string) {
	b.t.Helper()
	var at proto.Point
	eventually(b.t, selector+" can be clicked", func() bool {
		// The page's header is sticky, and would cover an element at the top.
		centre, _ := b.try(fmt.Sprintf(`(async (element) => {
			element.scrollIntoView({block: "center"});
			await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted)));
			const box = element.getClientRects()[0], x = box.x + box.width / 2, y = box.y + box.height / 2;
			return element.contains(document.elementFromPoint(x, y)) && x + " " + y;
		})($(%q))`, selector))
		_, err := fmt.Sscan(centre, &at.X, &at.Y)
		return err == nil
	})
	must(b.t, b.Mouse.MoveTo(at))
	must(b.t, b.Mouse.Click(proto.InputMouseButtonLeft, 1))
}

// press types keys into whatever has the focus. Each is a character or a name such as Enter.
func (b *tab) press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		down := proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyDown, Key: key}
		if key == "Enter" {
			down.Text, down.WindowsVirtualKeyCode = "\r", 13
		} else if len([]rune(key)) == 1 {
			down.Text = key
		}
		must(b.t, down.Call(b))
		must(b.t, proto.InputDispatchKeyEvent{Type: proto.InputDispatchKeyEventTypeKeyUp, Key: key}.Call(b))
	}
}

// requested lists the URLs that the tab has asked for.
func (b *tab) requested() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return append([]string(nil), b.requests...)
}
