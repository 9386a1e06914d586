package cli

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"turnfold/handlers"
)

const demoPath = "/demo"

// offerDemo lets a server start the demo under demoPath, with a store and a token of its own, so that no sample gets into the
// user's archive. It returns the handler of both, and a function that waits for the demo to be cleared away once ctx has ended.
func (a *app) offerDemo(ctx context.Context, server *handlers.Server) (both http.Handler, wait func()) {
	var running sync.WaitGroup
	var demo atomic.Value
	address, token := server.URL+demoPath, rand.Text()
	parsed, _ := url.Parse(address) // the server's was checked when it was given
	server.StartDemo = sync.OnceValues(func() (string, error) {
		started, apart := make(chan error, 2), *a
		running.Go(func() {
			started <- apart.withDemo(ctx, func(d *data) error {
				inner := &handlers.Server{
					Library: d.Library, Prices: d.prices, Token: token, URL: address, ShareURL: address,
					Outside: strings.TrimSuffix(parsed.Path, demoPath) + "/",
					Now:     server.Now, Log: server.Log, Stopping: server.Stopping,
				}
				demo.Store(inner.Handler())
				started <- nil
				d.Run(ctx, server.Log)
				return nil
			})
		})
		return parsed.Path + "/?token=" + token, <-started
	})
	own := server.Handler()
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		inner, started := demo.Load().(http.Handler)
		// A proxy may or may not have taken its own prefix off.
		for _, prefix := range []string{parsed.Path, demoPath} {
			// The demo's bare address is the owner's way in, unless it comes with the demo's own token.
			rest, under := strings.CutPrefix(request.URL.Path, prefix+"/")
			if started && under && (rest != "" || subtle.ConstantTimeCompare([]byte(request.URL.Query().Get("token")), []byte(token)) == 1) {
				http.StripPrefix(prefix, inner).ServeHTTP(w, request)
				return
			}
		}
		own.ServeHTTP(w, request)
	}), running.Wait
}
