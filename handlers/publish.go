package handlers

import (
	"cmp"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"turnfold/replay/excerpt"
	"turnfold/store/db"
	"turnfold/store/share"
)

var errUploadTooLarge = echo.NewHTTPError(http.StatusRequestEntityTooLarge, "A snapshot can be up to 64 MB.")

// upload returns the publisher's own link that the URL names.
func (s *Server) upload(c echo.Context) (share.Link, error) {
	link, err := s.Library.Links.Link(c.Request().Context(), c.Param("token"))
	switch {
	case errors.Is(err, db.ErrNotFound):
		return link, echo.NewHTTPError(http.StatusGone, "There is no such link.")
	case err == nil && link.Uploader != uploader(c):
		return link, echo.NewHTTPError(http.StatusForbidden, "That link was not published with this token.")
	}
	return link, err
}

func (s *Server) receipt(c echo.Context, link share.Link, err error) error {
	if err != nil {
		return err
	}
	address := s.linkAddress()
	if s.SharePort != "" {
		address = "http://" + net.JoinHostPort((&url.URL{Host: c.Request().Host}).Hostname(), s.SharePort)
	}
	return c.JSON(http.StatusOK, share.Receipt{
		Token: link.Token, URL: share.URL(address, link), Exact: s.ExactShareURL || s.SharePort != "",
		Views: link.Views, Expires: &link.Expires, Paused: link.Paused, MembersOnly: s.needsMember(&link), Password: link.Password,
	})
}

func (s *Server) askedExpiry(c echo.Context) (int64, error) {
	if c.QueryParam("expires") == "" {
		lifetime, err := share.ParseLifetime(share.DefaultLifetime)
		return share.Expiry(s.Now(), lifetime), err
	}
	expires, err := strconv.ParseUint(c.QueryParam("expires"), 10, 47)
	if err != nil {
		return 0, badRequest(errors.New("expires must be a time in Unix milliseconds, or 0 for never"))
	}
	return int64(expires), nil
}

// newUpload reads what is settled when a link is made. It refuses a value that it does not know, which may have meant to restrict.
func (s *Server) newUpload(c echo.Context) (link share.Link, err error) {
	readers, password := c.QueryParam("readers"), cmp.Or(c.QueryParam("password"), "false")
	switch {
	case readers != "" && readers != "members" && readers != "anyone":
		return link, db.Refuse("readers must be members or anyone")
	case password != "true" && password != "false":
		return link, db.Refuse("password must be true or false, since the server makes it")
	case readers == "members" && s.Team == nil:
		return link, db.Refuse("this server has no sign-in, so it cannot keep a link to members")
	case password == "true":
		link.SetPassword()
	}
	if link.MembersOnly, err = s.Policy().Grant(share.Here, readers == "anyone", password == "true"); err != nil {
		return link, err
	}
	link.Uploader = uploader(c)
	link.Expires, err = s.askedExpiry(c)
	return link, err
}

func (s *Server) receiveSnapshot(c echo.Context) (err error) {
	var link share.Link
	if c.Param("token") != "" {
		link, err = s.upload(c)
	} else {
		link, err = s.newUpload(c)
	}
	if err != nil {
		return err
	}
	content, contentErr := excerpt.ParseContent(cmp.Or(c.QueryParam("content"), string(excerpt.All)))
	turns, turnsErr := excerpt.ParseRange(c.QueryParam("turns"))
	if err := cmp.Or(contentErr, turnsErr); err != nil {
		return badRequest(err)
	}
	link.Content, link.Turns, link.Follow = string(content), turns.String(), c.QueryParam("follow") == "true"
	if c.Request().ContentLength > share.MaxUpload {
		return errUploadTooLarge
	}
	upload := http.MaxBytesReader(c.Response(), longTransfer(c), share.MaxUpload)
	err = s.Library.Links.Receive(c.Request().Context(), &link, upload, s.Quota)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errUploadTooLarge
	}
	if over, ok := errors.AsType[*share.OverQuota](err); ok {
		return echo.NewHTTPError(http.StatusConflict, sentence(over.Error()))
	}
	return s.receipt(c, link, err)
}

func (s *Server) describeUpload(c echo.Context) error {
	_ = s.Library.Links.SaveViews(c.Request().Context()) // the count may lag instead
	link, err := s.upload(c)
	return s.receipt(c, link, err)
}

func (s *Server) extendUpload(c echo.Context) error {
	link, err := s.upload(c)
	if err == nil {
		link.Expires, err = s.askedExpiry(c)
	}
	if err == nil {
		err = s.Library.Links.SetExpiry(c.Request().Context(), link.Token, link.Expires)
	}
	return s.receipt(c, link, err)
}

func (s *Server) revokeUpload(c echo.Context) error {
	link, err := s.upload(c)
	if err == nil {
		err = s.Library.Links.Revoke(c.Request().Context(), link)
	}
	return s.receipt(c, link, err)
}
