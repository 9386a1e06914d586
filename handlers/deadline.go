package handlers

import (
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// A large transfer may take any time, but may not stall for longer than this.
const stallLimit = 2 * time.Minute

// transfer moves the connection's deadlines on while data flows.
type transfer struct {
	io.ReadCloser
	response *echo.Response
}

func longTransfer(c echo.Context) transfer { return transfer{c.Request().Body, c.Response()} }

func (t transfer) extend() { t.setDeadline(time.Now().Add(stallLimit)) }

// pause lifts the deadlines while the server works, and the client only waits.
func (t transfer) pause() { t.setDeadline(time.Time{}) }

func (t transfer) setDeadline(deadline time.Time) {
	control := http.NewResponseController(t.response)
	// A recorder in a test has no deadlines.
	_ = control.SetReadDeadline(deadline)
	_ = control.SetWriteDeadline(deadline)
}

func (t transfer) Read(p []byte) (int, error) {
	t.extend()
	return t.ReadCloser.Read(p)
}

func (t transfer) Write(p []byte) (int, error) {
	t.extend()
	return t.response.Write(p)
}
