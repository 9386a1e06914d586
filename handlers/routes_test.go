package handlers

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"turnfold/store/library"
	"turnfold/store/share"
)

// guardedServer has one publisher and one working link.
func guardedServer(t *testing.T) (s *Server, publisherToken, linkToken string) {
	t.Helper()
	opened, err := library.Open(t.Context(), library.Options{Dir: t.TempDir(), Paths: []string{t.TempDir()}, Now: time.Now})
	check(t, err)
	t.Cleanup(func() { check(t, opened.Close()) })
	sharing := opened.Links
	publisherToken, err = sharing.AddPublisher(t.Context(), "ci")
	check(t, err)
	link := share.Link{Uploader: share.Uploader{Publisher: 1}}
	check(t, sharing.Receive(t.Context(), &link, strings.NewReader(snapshotJSON), share.Quota{}))
	const address = "https://box.example"
	s = &Server{Library: opened, Token: "owner", URL: address, ShareURL: address, Now: time.Now, Log: slog.New(slog.DiscardHandler)}
	return s, publisherToken, link.Token
}

var routeParameter = regexp.MustCompile(`:\w+`)

// offer makes a request that offers a token in every way that one can be.
func offer(handler http.Handler, method, path, token string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "https://box.example"+path, nil)
	if token != "" {
		request.URL.RawQuery = "token=" + token
		request.Header.Set("Authorization", "Bearer "+token)
	}
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request)
	return recorder
}

func TestEveryOwnerRouteRefusesOtherTokens(t *testing.T) {
	s, publisherToken, linkToken := guardedServer(t)
	handler := s.Handler()
	if link, api := offer(handler, "GET", "/s/"+linkToken, ""), offer(handler, "GET", "/api/shares", publisherToken); link.Code != 200 ||
		api.Code != 200 {
		t.Fatalf("the tokens do not work where they should: %d, %d", link.Code, api.Code)
	}
	walked := 0
	for _, r := range s.routes() {
		// By path and not by the table's own mark, so that marking a route public by mistake fails too.
		if slices.ContainsFunc([]string{"/s/", "/static/", "/healthz", "/api/", "/team"},
			func(open string) bool { return strings.HasPrefix(r.path, open) }) {
			continue
		}
		walked++
		for _, method := range []string{r.method, strings.Replace(r.method, "GET", "HEAD", 1)} {
			for _, token := range []string{"", linkToken, publisherToken} {
				if got := offer(handler, method, routeParameter.ReplaceAllString(r.path, linkToken), token); got.Code != http.StatusUnauthorized {
					t.Errorf("%s %s with the token %q: status %d", method, r.path, token, got.Code)
				}
			}
		}
	}
	if walked < 3*len(sessionParts) {
		t.Errorf("only %d routes were walked", walked)
	}
}

func TestEveryPublisherRouteRefusesOtherTokens(t *testing.T) {
	s, _, linkToken := guardedServer(t)
	for _, r := range s.routes() {
		for _, token := range []string{"", linkToken, s.Token} {
			if !strings.HasPrefix(r.path, "/api/shares") {
				continue
			}
			if got := offer(s.Handler(), r.method, routeParameter.ReplaceAllString(r.path, linkToken), token); got.Code != http.StatusUnauthorized {
				t.Errorf("%s %s with the token %q: status %d", r.method, r.path, token, got.Code)
			}
		}
	}
}

func TestShareListenerHasNoOtherRoute(t *testing.T) {
	s, publisherToken, linkToken := guardedServer(t)
	handler := s.ShareHandler()
	for _, r := range s.routes() {
		if r.access == public {
			if r.method != http.MethodGet && r.path != "/s/:token/unlock" {
				t.Errorf("%s %s lets anyone write", r.method, r.path)
			}
			continue
		}
		for _, token := range []string{s.Token, publisherToken} {
			if got := offer(handler, r.method, routeParameter.ReplaceAllString(r.path, linkToken), token); got.Code != http.StatusNotFound {
				t.Errorf("%s %s: status %d", r.method, r.path, got.Code)
			}
		}
	}
}

func TestOwnNameGetsASecureCookie(t *testing.T) {
	s, _, _ := guardedServer(t)
	if cookie := offer(s.Handler(), "GET", "/", s.Token).Header().Get("Set-Cookie"); !strings.Contains(cookie, "; Secure") {
		t.Errorf("the cookie is %q", cookie)
	}
}

func TestAClientOnTheNetworkCannotDodgeTheLimitOnMisses(t *testing.T) {
	s, _, _ := guardedServer(t)
	handler := s.ShareHandler()
	for i := range 4 * missBurst {
		request, recorder := httptest.NewRequest(http.MethodGet, "/s/guess", nil), httptest.NewRecorder()
		request.RemoteAddr = "192.168.1.9:4000"
		request.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", i))
		if handler.ServeHTTP(recorder, request); recorder.Code == http.StatusTooManyRequests {
			return
		}
	}
	t.Error("no miss was limited")
}
