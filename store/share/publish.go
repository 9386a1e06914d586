package share

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"turnfold/replay"
	"turnfold/store/db"
)

const (
	serverTokenPrefix = "server:"
	signInTimeout     = 10 * time.Second
)

var (
	// A redirect would send the snapshot to a host that the user did not name.
	client    = &http.Client{Timeout: 5 * time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	tokenForm = regexp.MustCompile(`^[A-Za-z0-9_-]{22,128}$`)
)

// Receipt is a team server's answer about a link.
type Receipt struct {
	Token string `json:"token,omitempty"`
	URL   string `json:"url,omitempty"`
	Views int    `json:"views"`
	Error string `json:"error,omitempty"`
}

// errGone says that a team server has no such link.
var errGone = &db.Refusal{Reason: "the team server no longer has this link; revoke it here to drop it from the list"}

// SignIn checks that a team server takes uploads from this machine. A token is
// kept, so that it is asked for once, but only if it works: a mistyped one must
// not replace the one that can revoke earlier links.
func (s *Service) SignIn(ctx context.Context, server, token string) error {
	if token = strings.TrimSpace(token); token == "" {
		_, err := s.tokenFor(ctx, server)
		return err
	}
	asking, cancel := context.WithTimeout(ctx, signInTimeout)
	defer cancel()
	if _, err := send(asking, token, http.MethodGet, server, "", nil, nil); err != nil {
		return err
	}
	return s.Private.Set(ctx, serverTokenPrefix+server, token)
}

func (s *Service) tokenFor(ctx context.Context, server string) (string, error) {
	token, err := s.Private.Setting(ctx, serverTokenPrefix+server)
	if errors.Is(err, db.ErrNotFound) {
		return "", db.Refuse("%s needs a publisher token, which its owner issues; give it once, in the form or with --token", server)
	}
	return token, err
}

// Servers lists the team servers that there is a token for.
func (s *Service) Servers(ctx context.Context) ([]string, error) {
	return s.Private.SettingNames(ctx, serverTokenPrefix)
}

// upload creates the link on its team server or, if it has a URL, replaces its snapshot there.
func (s *Service) upload(ctx context.Context, link *Link, snapshot *replay.Transcript) error {
	var body bytes.Buffer
	if err := s.Encode(&body, snapshot); err != nil {
		return err
	}
	if body.Len() > MaxUpload {
		return db.Refuse("the snapshot is over the team server's limit of %d MB; share fewer turns or less content", MaxUpload>>20)
	}
	query := url.Values{"content": {link.Content}, "turns": {link.Turns}, "follow": {strconv.FormatBool(link.Follow)}}
	if link.URL != "" {
		_, err := s.call(ctx, http.MethodPut, link.Server, "/"+link.Token, query, &body)
		return err
	}
	query.Set("expires", strconv.FormatInt(link.Expires, 10))
	receipt, err := s.call(ctx, http.MethodPost, link.Server, "", query, &body)
	if err != nil {
		return err
	}
	if !tokenForm.MatchString(receipt.Token) {
		return db.Refuse("%s did not answer as a turnfold server does", link.Server)
	}
	link.Token, link.URL = receipt.Token, receipt.link(link.Server)
	if _, err := s.Link(ctx, link.Token); err == nil {
		// Saving it would replace the other link's words to hide.
		return errors.Join(db.Refuse("%s answered with a link that this machine has already; if it is this machine, share without it", link.Server), s.withdraw(ctx, *link))
	}
	return nil
}

// link is where readers find an upload. A server that was not told its public
// name only knows its own IP address, which may be a container's.
func (r Receipt) link(server string) string {
	if given, err := ParseAddress(r.URL); err == nil && tokenOf(given) == r.Token && hasName(given) {
		return given
	}
	return server + "/s/" + r.Token
}

func (s *Service) withdraw(ctx context.Context, link Link) error {
	if _, err := s.call(ctx, http.MethodDelete, link.Server, "/"+link.Token, nil, nil); !errors.Is(err, errGone) {
		return err
	}
	return nil
}

func (s *Service) extendRemote(ctx context.Context, link Link) error {
	_, err := s.call(ctx, http.MethodPatch, link.Server, "/"+link.Token, url.Values{"expires": {strconv.FormatInt(link.Expires, 10)}}, nil)
	return err
}

// remoteViews is -1 if the server does not say.
func (s *Service) remoteViews(ctx context.Context, link Link) int {
	receipt, err := s.call(ctx, http.MethodGet, link.Server, "/"+link.Token, nil, nil)
	if err != nil {
		return -1
	}
	return receipt.Views
}

func (s *Service) call(ctx context.Context, method, server, path string, query url.Values, body io.Reader) (Receipt, error) {
	token, err := s.tokenFor(ctx, server)
	if err != nil {
		return Receipt{}, err
	}
	return send(ctx, token, method, server, path, query, body)
}

func send(ctx context.Context, token, method, server, path string, query url.Values, body io.Reader) (Receipt, error) {
	var receipt Receipt
	request, err := http.NewRequestWithContext(ctx, method, server+"/api/shares"+path+"?"+query.Encode(), body)
	if err != nil {
		return receipt, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		// The error itself quotes the URL, which holds the link's token.
		return receipt, db.Refuse("cannot reach %s: %v", server, errors.Unwrap(err))
	}
	defer response.Body.Close()
	understood := json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&receipt) == nil
	switch {
	case response.StatusCode == http.StatusOK && understood:
		return receipt, nil
	case response.StatusCode == http.StatusGone && receipt.Error != "":
		return receipt, errGone
	case receipt.Error != "":
		return receipt, db.Refuse("%s refused: %s", server, strings.TrimSuffix(replay.Label(receipt.Error), "."))
	case response.StatusCode == http.StatusRequestEntityTooLarge:
		return receipt, db.Refuse("a proxy in front of %s refused the snapshot as too large; share fewer turns, or raise its limit", server)
	}
	return receipt, db.Refuse("%s did not answer as a turnfold server does (status %d)", server, response.StatusCode)
}
