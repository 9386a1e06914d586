//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"turnfold/static"

	"github.com/go-rod/rod/lib/proto"
)

// neighbour is another server on 127.0.0.1, and a proxy that shows what a browser asks of turnfold.
// The proxy adds a line to the script, which sends it to the other server.
type neighbour struct {
	start       string
	heard, sent output
}

func newNeighbour(t *testing.T, s *server) *neighbour {
	n := &neighbour{}
	var front *httptest.Server
	other := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(&n.heard, r.URL, r.Header)
		http.Redirect(out, r, front.URL+"/sessions/s", http.StatusSeeOther)
	}))
	t.Cleanup(other.Close)
	back, err := url.Parse(s.url)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(back)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	proxy.ModifyResponse = func(r *http.Response) error {
		fmt.Fprintln(&n.sent, r.StatusCode, r.Request.URL.Path)
		if strings.HasSuffix(r.Request.URL.Path, static.Script.URL) {
			leave := fmt.Sprintf(`if (location.pathname.endsWith("/shares")) location.href = %q;`, other.URL+"/app")
			r.Header.Del("Content-Length")
			r.Body, r.ContentLength = io.NopCloser(io.MultiReader(r.Body, strings.NewReader(leave))), -1
		}
		return nil
	}
	front = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		r.Header.Del("Accept-Encoding")
		proxy.ServeHTTP(out, r)
	}))
	t.Cleanup(func() { front.CloseClientConnections(); front.Close() })
	t.Cleanup(func() { t.Log("turnfold answered:\n", n.sent.String()) })
	n.start = front.URL + "/shares?token=" + ownerToken
	return n
}

var browsers = map[string]func(t *testing.T, address string){
	"Chromium": func(t *testing.T, address string) {
		b := newProfile(t).newTab(desktop)
		must(t, b.Timeout(patience).Navigate(address))
		// Closing a profile in the middle of a navigation can hang.
		t.Cleanup(func() { b.await(`document.readyState == "complete" && $("article")`) })
	},
	"Firefox": func(t *testing.T, address string) { newFirefox(t, desktop).open(address) },
	"WebKit":  func(t *testing.T, address string) { newWebKit(t, desktop).open(address) },
}

func TestOtherServersOnThisMachineGetNoCookie(t *testing.T) {
	for name, open := range browsers {
		t.Run(name, func(t *testing.T) {
			onlyIfLong(t, name != "Chromium")
			w := newWorld(t)
			w.write(oneTurn())
			s := w.serve()
			folder, cookie := s.signIn()
			n := newNeighbour(t, s)
			open(t, n.start)
			// A browser's first start is slow, so each stage has its own time.
			eventually(t, "the browser starts", func() bool { return n.sent.String() != "" })
			eventually(t, "it visits the other server", func() bool { return n.heard.String() != "" })
			holds(t, n.sent.String(), "200 "+folder+"/shares\n")
			eventually(t, "a plain address leads the owner in", func() bool {
				return strings.Contains(n.sent.String(), "200 "+folder+"/sessions/s\n")
			})
			holds(t, n.heard.String(), "/app")
			lacks(t, n.heard.String(), cookie[1], "turnfold", folder[2:], ownerToken)
		})
	}
}

func TestOwnerStaysSignedInWithoutScripts(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write(oneTurn())
	s := w.serve()
	b := newProfile(t).newTab(desktop)
	must(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(b))
	b.visit(s.url + "/?token=" + ownerToken)
	for _, control := range []string{"[data-session]", `a[href$="/share"]`, "#confirm"} {
		b.await(fmt.Sprintf(`$(%q)`, control))
		b.eval(fmt.Sprintf(`$(%q).click()`, control))
	}
	b.awaitText(".link.new", s.url+"/s/")
}
