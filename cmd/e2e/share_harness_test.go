package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"turnfold/replay/formats/sample"
)

var exportFormats = []string{"html", "md", "json"}

// oneTurn is the session "s", long quiet.
func oneTurn() *sample.Chat {
	return sample.NewChat("s", longAgo).User("Why do uploads stall?").
		Bash("grep -r flag", "upload.go:12").Answer("The last chunk has no flag.")
}

// share makes a link with the command.
func (w *world) share(args ...string) string {
	w.t.Helper()
	return strings.TrimSpace(w.ok(append([]string{"share", "--yes"}, args...)...))
}

func (w *world) links() []linkJSON {
	w.t.Helper()
	return decoded[[]linkJSON](w, "shares", "--json")
}

func withBearer(token string) header { return header{"Authorization", "Bearer " + token} }

// asGuest gets an address with no credentials.
func (s *server) asGuest(address string, headers ...header) response {
	s.t.Helper()
	return s.send(http.MethodGet, address, nil, headers...)
}

// guestPage gets a page of a link, which must exist.
func (s *server) guestPage(address string) *goquery.Document {
	s.t.Helper()
	r := s.asGuest(address)
	if r.status != http.StatusOK {
		s.t.Fatalf("GET %s: status %d: %s", address, r.status, text(parse(s.t, r.body).Find("body")))
	}
	return parse(s.t, r.body)
}

// crawlShare returns, joined, every response that a link leads to as a page or
// a fragment, and those of steps that no page links to but a reader could guess.
// No page may lead to any other part of the server, and no request may fail.
func (s *server) crawlShare(link string) string {
	s.t.Helper()
	base, err := url.Parse(link)
	must(s.t, err)
	var all strings.Builder
	var queue []string
	seen := map[string]bool{}
	add := func(addresses ...string) {
		for _, address := range addresses {
			if address, _, _ = strings.Cut(address, "#"); !seen[address] {
				seen[address], queue = true, append(queue, address)
			}
		}
	}
	get := func(address string, headers ...header) response {
		// As another client, so that wrong guesses do not use up the test's own allowance of misses.
		r := s.asGuest(base.Scheme+"://"+base.Host+address, append(headers, header{"X-Forwarded-For", "192.0.2.1"})...)
		if r.status >= http.StatusInternalServerError {
			s.t.Errorf("GET %s: status %d: %s", address, r.status, s.errs)
		}
		fmt.Fprintln(&all, r.header, r.body)
		return r
	}
	for add(base.Path); len(queue) > 0; queue = queue[1:] {
		r := get(queue[0])
		if location := r.header.Get("Location"); location != "" {
			add(location)
		}
		if r.status != http.StatusOK || !strings.HasPrefix(r.header.Get("Content-Type"), "text/html") ||
			r.header.Get("Content-Disposition") != "" {
			continue
		}
		get(queue[0], asFragment)
		page := parse(s.t, r.body)
		for _, name := range []string{"href", "src", "action", "hx-get", "data-copy", "data-url", "data-live"} {
			for _, address := range attributes(page.Find("["+name+"]"), name) {
				if strings.HasPrefix(address, base.Path) {
					add(address)
				} else if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, path.Join(base.Path, "../../static")) {
					s.t.Errorf("%s leads out of the link, to %s", queue[0], address)
				}
			}
		}
		if own := queue[0]; own == base.Path || path.Dir(own) == base.Path+"/agents" && !strings.Contains(own, "?") {
			add(own+"/files", own+"/subagents", own+"/live?revision=0")
			for _, turn := range attributes(page.Find("article"), "data-turn") {
				guessSteps(own+"/turns/"+url.PathEscape(turn), get)
			}
		}
	}
	return all.String()
}

func guessSteps(turn string, get func(string, ...header) response) {
	get(turn + "/folds/0")
	for _, list := range []string{"", "o", "u", "l"} {
		for i := 0; ; i++ {
			step := fmt.Sprint(turn, "/steps/", list, i)
			if get(step+"?whole=1", asFragment).status != http.StatusOK {
				break
			}
			get(step + "/images/0")
			for _, field := range []string{"text", "result", "body", "target", "input", "diff0"} {
				get(step + "/raw?field=" + field)
			}
		}
	}
}
