package cli

import (
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, whose deadlines follow a test's own clock.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func TestSlowClientsAreDropped(t *testing.T) {
	const get = "GET / HTTP/1.1\r\nHost: localhost\r\n"
	for name, client := range map[string]struct {
		sends string
		reads bool
		limit time.Duration
	}{
		"silent":             {"", true, 10 * time.Second},
		"half its headers":   {get, true, 10 * time.Second},
		"half its body":      {get + "Content-Length: 9\r\n\r\nhalf", true, 2 * time.Minute},
		"idle after a reply": {get + "\r\n", true, time.Minute},
		"not reading":        {get + "\r\n", false, 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, stop := context.WithCancel(t.Context())
				listener, done := make(pipes), make(chan error)
				go func() {
					done <- serveUntilDone(ctx, listener, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
						_, _ = io.Copy(io.Discard, r.Body)
					}))
				}()
				near, far := net.Pipe()
				listener <- far
				_, err := io.WriteString(near, client.sends)
				must(t, err)
				if client.reads {
					go func() { _, _ = io.Copy(io.Discard, near) }()
				}
				// A pipe takes a deadline only while both its ends are open.
				time.Sleep(client.limit - time.Second)
				if near.SetDeadline(time.Time{}) != nil {
					t.Error("the connection closed before the limit")
				}
				time.Sleep(2 * time.Second)
				if near.SetDeadline(time.Time{}) == nil {
					t.Error("the connection is open after the limit")
				}
				stop()
				must(t, <-done)
			})
		})
	}
}
