package share

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
)

// A server may be silent for this long, and for a second more with each megabyte that it was sent.
const serverPatience = 15 * time.Second

// A redirect would send the snapshot to a host that the user did not name.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Receipt is a team server's answer about a link.
type Receipt struct {
	Token string `json:"token,omitempty"`
	URL   string `json:"url,omitempty"`
	// Exact says that the server knows where its readers reach it, so that URL holds even with no host name.
	Exact bool `json:"exact,omitempty"`
	Views int  `json:"views"`
	// Expires is nil from a server that does not say.
	Expires *int64 `json:"expires,omitempty"`
	Paused  bool   `json:"paused,omitempty"`
	Error   string `json:"error,omitempty"`
	// Password is given once, for a new link.
	MembersOnly bool   `json:"members_only,omitempty"`
	Password    string `json:"password,omitempty"`
	// Policy answers a greeting, and Member a login.
	Policy
	Member string `json:"member,omitempty"`

	status int
}

// apiRequest is about the link with that token, or about none.
type apiRequest struct {
	method, server, link string
	// api is the path, if that is not the one for links.
	api   string
	query url.Values
	body  *io.SectionReader
}

// call tries the newest publisher token and, for a link that it did not make, the earlier ones.
func (s *Service) call(ctx context.Context, r apiRequest) (Receipt, error) {
	tokens, refused := s.tokensFor(ctx, r.server)
	for _, token := range tokens {
		receipt, err := send(ctx, token, r)
		if r.link == "" || receipt.status != http.StatusUnauthorized && receipt.status != http.StatusForbidden {
			return receipt, err
		}
		refused = cmp.Or(refused, err)
	}
	return Receipt{}, refused
}

// watchedBody reports each part of an upload that the server takes.
type watchedBody struct {
	io.Reader
	progress func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.progress()
	return b.Reader.Read(p)
}

func send(ctx context.Context, token string, r apiRequest) (Receipt, error) {
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var size int64
	if r.body != nil {
		size = r.body.Size()
	}
	patience := serverPatience + time.Duration(size>>20)*time.Second
	silence := time.AfterFunc(patience, func() { giveUp(errors.New("it does not answer")) })
	defer silence.Stop()
	address := strings.TrimSuffix(r.server+cmp.Or(r.api, "/api/shares")+"/"+r.link, "/") + "?" + r.query.Encode()
	request, err := http.NewRequestWithContext(waiting, r.method, address, nil)
	if err != nil {
		return Receipt{}, err
	}
	if size > 0 {
		open := func() io.ReadCloser {
			return io.NopCloser(watchedBody{io.NewSectionReader(r.body, 0, size), func() { silence.Reset(patience) }})
		}
		request.Body, request.ContentLength = open(), size
		request.GetBody = func() (io.ReadCloser, error) { return open(), nil }
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		// The error itself quotes the URL, which holds the link's token.
		return Receipt{}, cmp.Or(ctx.Err(), db.Refuse("cannot reach %s: %v", r.server, errors.Unwrap(err)))
	}
	defer response.Body.Close()
	return readReceipt(response, r.server)
}

func readReceipt(response *http.Response, server string) (Receipt, error) {
	receipt := Receipt{status: response.StatusCode}
	understood := json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&receipt) == nil
	switch {
	case receipt.status == http.StatusOK && understood:
		return receipt, nil
	case receipt.status == http.StatusGone && receipt.Error != "":
		return receipt, errGone
	case receipt.status == http.StatusNotFound && receipt.Error != "":
		return receipt, db.Refuse("%s takes no uploads; if that is the port that serves only links, use the server's main address", server)
	case receipt.Error != "":
		return receipt, db.Refuse("%s refused: %s", server, strings.TrimSuffix(replay.Label(receipt.Error), "."))
	case receipt.status == http.StatusRequestEntityTooLarge:
		return receipt, db.Refuse("a proxy in front of %s refused the snapshot as too large; share fewer turns, or raise its limit", server)
	}
	return receipt, db.Refuse("%s did not answer as a turnfold server does (status %d)", server, receipt.status)
}
