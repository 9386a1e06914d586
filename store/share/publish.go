package share

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"turnfold/replay"
	"turnfold/store/db"
)

var tokenForm = regexp.MustCompile(`^[A-Za-z0-9_-]{22,128}$`)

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
		_, err := s.call(ctx, apiRequest{http.MethodPut, link.Server, link.Token, query, body.Bytes()})
		return err
	}
	query.Set("expires", strconv.FormatInt(link.Expires, 10))
	receipt, err := s.call(ctx, apiRequest{http.MethodPost, link.Server, "", query, body.Bytes()})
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
	given, err := ParseAddress(r.URL)
	reachable := hasName(given) || r.Exact && (!LocalOnly(given) || LocalOnly(server))
	if err == nil && tokenOf(given) == r.Token && reachable {
		return given
	}
	return server + "/s/" + r.Token
}

func (s *Service) withdraw(ctx context.Context, link Link) error {
	_, err := s.call(ctx, apiRequest{method: http.MethodDelete, server: link.Server, link: link.Token})
	if !errors.Is(err, errGone) {
		return err
	}
	return nil
}

func (s *Service) extendRemote(ctx context.Context, link Link) error {
	query := url.Values{"expires": {strconv.FormatInt(link.Expires, 10)}}
	_, err := s.call(ctx, apiRequest{method: http.MethodPatch, server: link.Server, link: link.Token, query: query})
	return err
}

func (s *Service) describeRemote(ctx context.Context, link Link) (Receipt, error) {
	return s.call(ctx, apiRequest{method: http.MethodGet, server: link.Server, link: link.Token})
}
