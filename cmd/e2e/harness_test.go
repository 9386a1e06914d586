package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"turnfold/cmd/cli"
	"turnfold/replay/formats/sample"
)

const ownerToken = "the-owner-token"

// patience is how long a test waits for something that should come at once.
const patience = 30 * time.Second

// longAgo is a time at which a session has long been quiet.
var longAgo = time.Date(2026, 8, 25, 10, 0, 0, 0, time.UTC)

// world is a machine of its own: an empty home folder, an environment and a clock.
type world struct {
	t testing.TB
	// chats is a project's folder in Claude Code's usual place.
	home, data, chats string
	env               map[string]string
	// input is what commands read.
	input string
	// dir is the folder that commands are run in, and network the address that stands for a local network's.
	dir, network string
	ahead        atomic.Int64
}

func newWorld(t testing.TB) *world {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := &world{
		t: t, home: home, data: filepath.Join(home, "data"), chats: filepath.Join(home, ".claude", "projects", "-home-dev-voice-memos"),
	}
	w.env = map[string]string{"HOME": home, "TURNFOLD_DATA": w.data, "TURNFOLD_TOKEN": ownerToken}
	must(t, os.MkdirAll(w.chats, 0o700))
	return w
}

func (w *world) now() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }

// pass moves the clock on.
func (w *world) pass(d time.Duration) { w.ahead.Add(int64(d)) }

// write appends what each chat has not written yet.
func (w *world) write(chats ...*sample.Chat) {
	w.t.Helper()
	for _, chat := range chats {
		must(w.t, chat.Flush(w.chats))
	}
}

// writeFile saves lines under the chats folder, and returns the path.
func (w *world) writeFile(name string, lines ...string) string {
	w.t.Helper()
	path := filepath.Join(w.chats, name)
	must(w.t, sample.Append(path, lines...))
	return path
}

// output is a buffer that a running command and its test can share.
type output struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.buffer.String()
}

func (w *world) outside(out, errs io.Writer) cli.Env {
	return cli.Env{
		In: strings.NewReader(w.input), Out: out, Errs: errs, Getenv: func(name string) string { return w.env[name] },
		Now: w.now, Version: "v1.2.3",
		Dir: w.dir, PrivateAddress: func() string { return w.network },
	}
}

// run runs a command to its end.
func (w *world) run(args ...string) (stdout, stderr string, status int) {
	var out, errs output
	status = cli.Run(w.t.Context(), w.outside(&out, &errs), args)
	return out.String(), errs.String(), status
}

// ok runs a command that must succeed, and returns its standard output.
func (w *world) ok(args ...string) string {
	w.t.Helper()
	stdout, stderr, status := w.run(args...)
	if status != 0 {
		w.t.Fatalf("turnfold %s: status %d: %s", strings.Join(args, " "), status, stderr)
	}
	return stdout
}

// fails runs a command that must fail with a message that holds want.
func (w *world) fails(want string, args ...string) {
	w.t.Helper()
	if _, stderr, status := w.run(args...); status == 0 || !strings.Contains(stderr, want) {
		w.t.Errorf("turnfold %s: status %d with %q, want a failure with %q", strings.Join(args, " "), status, stderr, want)
	}
}

// decoded runs a command that prints JSON.
func decoded[T any](w *world, args ...string) (value T) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.ok(args...)), &value))
	return value
}

// server is a running `turnfold serve`.
type server struct {
	*world
	url  string
	errs *output
	stop func()
}

// serve starts a server on a free port, and waits until it has read everything.
func (w *world) serve(args ...string) *server {
	w.t.Helper()
	s := w.start(args...)
	s.awaitIndexed()
	return s
}

// start starts a server. It stops with the test.
func (w *world) start(args ...string) *server {
	w.t.Helper()
	ctx, cancel := context.WithCancel(context.WithoutCancel(w.t.Context()))
	var out output
	s, done := &server{world: w, errs: &output{}}, make(chan int, 1)
	go func() {
		done <- cli.Run(ctx, w.outside(&out, s.errs), append([]string{"--no-open", "--listen", "127.0.0.1:0"}, args...))
	}()
	s.stop = sync.OnceFunc(func() {
		cancel()
		if status := <-done; status != 0 {
			w.t.Errorf("the server ended with status %d: %s", status, s.errs)
		}
	})
	w.t.Cleanup(s.stop)
	eventually(w.t, "the server prints its address", func() bool { return len(done) > 0 || strings.HasSuffix(out.String(), "\n") })
	if len(done) > 0 {
		w.t.Fatalf("the server did not start: %s", s.errs)
	}
	s.url, _, _ = strings.Cut(out.String(), "/?token=")
	return s
}

func (s *server) awaitIndexed() {
	s.t.Helper()
	// The cursor holds the revision, then whether the folders were scanned, and the files and chunks that are left.
	eventually(s.t, "indexing ends", func() bool {
		return strings.HasSuffix(s.send(http.MethodGet, "/changes", nil, asOwner).body, "-true-0-0-0")
	})
}

type response struct {
	status int
	header http.Header
	body   string
}

// A header is a name and a value.
type header [2]string

var (
	asOwner    = header{"Authorization", "Bearer " + ownerToken}
	asFragment = header{"HX-Request", "true"}
	asForm     = header{"Content-Type", "application/x-www-form-urlencoded"}
)

var noRedirects = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// send makes one request to a path on the server, or to a whole URL.
func (s *server) send(method, address string, body io.Reader, headers ...header) response {
	s.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = s.url + address
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, address, body)
	must(s.t, err)
	for _, h := range headers {
		if request.Header.Set(h[0], h[1]); h[0] == "Host" {
			request.Host = h[1]
		}
	}
	answer, err := noRedirects.Do(request)
	must(s.t, err)
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	must(s.t, err)
	return response{answer.StatusCode, answer.Header, string(data)}
}

// page gets one of the owner's pages, and follows redirects. It must exist.
func (s *server) page(address string, headers ...header) *goquery.Document {
	s.t.Helper()
	r := s.send(http.MethodGet, address, nil, append(headers, asOwner)...)
	if location := r.header.Get("Location"); location != "" {
		return s.page(location, headers...)
	}
	if r.status != http.StatusOK {
		s.t.Fatalf("GET %s: status %d: %s", address, r.status, text(parse(s.t, r.body).Find("body")))
	}
	return parse(s.t, r.body)
}

// follow gets the fragment that the first element with hx-get in the selection loads.
func (s *server) follow(within *goquery.Selection) *goquery.Document {
	s.t.Helper()
	address, found := within.Filter("[hx-get]").AddSelection(within.Find("[hx-get]")).Attr("hx-get")
	if !found {
		s.t.Fatalf("nothing to load in %q", text(within))
	}
	return s.page(address, asFragment)
}

// post sends a form as the owner. Fields are pairs of names and values.
func (s *server) post(path string, fields ...string) response {
	s.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return s.send(http.MethodPost, path, strings.NewReader(form.Encode()), asOwner, asForm)
}

func parse(t testing.TB, html string) *goquery.Document {
	t.Helper()
	document, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	must(t, err)
	return document
}

// text is the selection's text, with white space collapsed.
func text(selection *goquery.Selection) string {
	return strings.Join(strings.Fields(selection.Text()), " ")
}

func texts(selection *goquery.Selection) []string {
	return selection.Map(func(_ int, one *goquery.Selection) string { return text(one) })
}

func attributes(selection *goquery.Selection, name string) []string {
	return selection.Map(func(_ int, one *goquery.Selection) string { return one.AttrOr(name, "") })
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	// Asking ever less often leaves the cores to what is awaited.
	for start := time.Now(); !happened(); time.Sleep(min(2*time.Millisecond+time.Since(start)/4, 50*time.Millisecond)) {
		if time.Since(start) > patience {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
