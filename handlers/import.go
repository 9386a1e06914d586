package handlers

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store/db"
	"turnfold/store/library"
	"turnfold/views"
)

const maxImport = 2 << 30

var errImportTooLarge = echo.NewHTTPError(http.StatusRequestEntityTooLarge,
	"A dropped file can be up to 2 GB. Open a larger one with: turnfold FILE")

// importFile takes one dropped file. The page's script sends several one after another, and asks for a row on each.
func (s *Server) importFile(c echo.Context) error {
	name, dropped, err := s.receiveDrop(c)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	report := views.Dropped{Name: name, Count: len(dropped.Sessions), Forgotten: dropped.Forgotten, URL: views.URL(ctx, "/")}
	if report.Count == 1 {
		report.Title, report.URL = views.Title(&dropped.Sessions[0].Session), views.SessionURL(ctx, dropped.Sessions[0].ID)
	}
	if report.Count+report.Forgotten == 0 && dropped.Problem == "" {
		dropped.Problem = "it holds no turn of a chat"
	}
	if dropped.Problem != "" {
		report.Problem = sentence(dropped.Problem)
	}
	switch {
	case c.QueryParam("report") != "":
		return render(c, http.StatusOK, views.DroppedRow(report))
	case report.Count+report.Forgotten == 0:
		return db.Refuse("cannot open %s: %s", name, dropped.Problem)
	case report.Forgotten == 0 && report.Problem == "":
		return redirect(c, report.URL)
	}
	return s.showPage(c, "Opened", "", func(_ context.Context, frame views.Frame) (templ.Component, error) {
		return frame.Dropped(report), nil
	})
}

func (s *Server) receiveDrop(c echo.Context) (name string, dropped library.Dropped, err error) {
	request := c.Request()
	if request.ContentLength > maxImport {
		return "", dropped, errImportTooLarge
	}
	body := longTransfer(c)
	request.Body = http.MaxBytesReader(c.Response(), body, maxImport)
	parts, err := request.MultipartReader()
	if err != nil {
		return "", dropped, db.Refuse("send the transcript as a multipart form with one file")
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return "", dropped, db.Refuse("no file was sent")
	}
	dropped, err = s.Library.Drop(request.Context(), part.FileName(), pauseAtEnd{part, body}, c.QueryParam("bring-back") != "")
	body.extend()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		err = errImportTooLarge
	} else if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrDeadlineExceeded) {
		err = db.Refuse("the file did not arrive whole")
	}
	return replay.Label(part.FileName()), dropped, err
}

// pauseAtEnd lifts the deadlines once the file has arrived, since reading it can take a while.
type pauseAtEnd struct {
	io.Reader
	transfer transfer
}

func (p pauseAtEnd) Read(into []byte) (int, error) {
	n, err := p.Reader.Read(into)
	if errors.Is(err, io.EOF) {
		p.transfer.pause()
	}
	return n, err
}
