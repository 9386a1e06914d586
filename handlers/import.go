package handlers

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	"github.com/labstack/echo/v4"

	"turnfold/replay"
	"turnfold/store"
	"turnfold/store/ingest"
	"turnfold/views"
)

const maxImport = 2 << 30

var (
	errImportTooLarge = echo.NewHTTPError(http.StatusRequestEntityTooLarge, "A dropped file can be up to 2 GB. Open a larger one with: turnfold FILE")
	unsafeInFileName  = regexp.MustCompile(`[^\pL\pN._-]+|^\.+`)
)

// importFile reads a dropped file into the store, which then holds the only copy.
func (s *Server) importFile(c echo.Context) error {
	request, ctx := c.Request(), c.Request().Context()
	if request.ContentLength > maxImport {
		return errImportTooLarge
	}
	body := patient(c)
	request.Body = http.MaxBytesReader(c.Response(), body, maxImport)
	parts, err := request.MultipartReader()
	if err != nil {
		return badRequest(errors.New("send the transcript as a multipart form with one file"))
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return badRequest(errors.New("no file was sent"))
	}
	path, err := s.keep(part, part.FileName())
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errImportTooLarge
	} else if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, os.ErrDeadlineExceeded) {
		return badRequest(errors.New("the file did not arrive whole"))
	} else if err != nil {
		return err
	}
	defer os.RemoveAll(filepath.Dir(path))
	body.pause()
	err = s.Indexer.Import(ctx, path)
	body.extend()
	if _, isFault := errors.AsType[*store.Fault](err); isFault {
		return err
	} else if err != nil {
		return badRequest(fmt.Errorf("cannot open %s: %s", replay.Label(part.FileName()), ingest.Cause(err)))
	}
	s.Indexer.Poke()
	sessions, err := store.Get(ctx, s.Sessions, func(v *store.View) ([]*store.Session, error) { return v.AtPath(path) })
	switch {
	case err != nil:
		return err
	case len(sessions) == 0:
		return badRequest(fmt.Errorf("%s holds no turn, or only a session that was forgotten", replay.Label(part.FileName())))
	case len(sessions) > 1 && sessions[1].Parent == "":
		return redirect(c, views.URL(ctx, "/"))
	}
	return redirect(c, views.SessionURL(ctx, sessions[0].ID))
}

// keep saves the file under its own name, which readers use, in a folder named
// after its content, so that dropping it twice gives one session.
func (s *Server) keep(body io.Reader, name string) (string, error) {
	if err := os.MkdirAll(s.ImportDir, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(s.ImportDir, "upload")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, hash), body)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	dir := filepath.Join(s.ImportDir, hex.EncodeToString(hash.Sum(nil)[:12]))
	path := filepath.Join(dir, unsafeInFileName.ReplaceAllString(name[max(len(name)-150, 0):], "_"))
	return path, errors.Join(os.MkdirAll(dir, 0o700), os.Rename(file.Name(), path))
}
