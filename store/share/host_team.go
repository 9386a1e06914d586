package share

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"turnfold/replay"
	"turnfold/store/db"
)

var tokenForm = regexp.MustCompile(`^[A-Za-z0-9_-]{22,128}$`)

// teamHost keeps a link on a team server, under the same token.
type teamHost struct{ *Service }

func (h teamHost) check(ctx context.Context, draft *Draft) error {
	_, err := h.tokensFor(ctx, string(draft.To))
	return err
}

func (h teamHost) put(ctx context.Context, link *Link, snapshot *replay.Played) error {
	document, err := h.Encode(*link, snapshot)
	if err != nil {
		return err
	}
	server, body := string(link.To), document.File.Reader()
	if body.Size() > MaxUpload {
		return db.Refuse("the snapshot is over the team server's limit of %d MB; share fewer turns or less content", MaxUpload>>20)
	}
	query := url.Values{"content": {link.Content}, "turns": {link.Turns}, "follow": {strconv.FormatBool(link.Follow)}}
	if link.URL != "" {
		_, err := h.call(ctx, apiRequest{method: http.MethodPut, server: server, link: link.Token, query: query, body: body})
		return err
	}
	query.Set("expires", strconv.FormatInt(link.Expires, 10))
	maps.Copy(query, link.parameters())
	receipt, err := h.call(ctx, apiRequest{method: http.MethodPost, server: server, query: query, body: body})
	if err != nil {
		return err
	}
	if !tokenForm.MatchString(receipt.Token) {
		return db.Refuse("%s did not answer as a turnfold server does", server)
	}
	link.Token, link.URL = receipt.Token, receipt.link(server)
	if _, err := h.Link(ctx, link.Token); err == nil {
		// Saving it would replace the other link's words to hide.
		clash := db.Refuse("%s answered with a link that this machine has already; if it is this machine, share without it", server)
		return errors.Join(clash, h.remove(ctx, *link))
	}
	if !link.takeGranted(receipt) {
		return errors.Join(db.Refuse("%s did not restrict the link as was asked, so it is withdrawn", server), h.remove(ctx, *link))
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

func (h teamHost) describe(ctx context.Context, link *Link) error {
	receipt, err := h.call(ctx, apiRequest{method: http.MethodGet, server: string(link.To), link: link.Token})
	if err != nil {
		return err
	}
	link.Views, link.MembersOnly = receipt.Views, receipt.MembersOnly
	if receipt.Paused {
		link.Trouble = "the team server has paused this link, until its owner resumes it"
	}
	if receipt.Expires != nil {
		link.Expires = *receipt.Expires
	}
	return nil
}

func (h teamHost) setExpiry(ctx context.Context, link *Link, expires int64) error {
	link.Expires = expires
	query := url.Values{"expires": {strconv.FormatInt(expires, 10)}}
	_, err := h.call(ctx, apiRequest{method: http.MethodPatch, server: string(link.To), link: link.Token, query: query})
	return err
}

func (h teamHost) remove(ctx context.Context, link Link) error {
	_, err := h.call(ctx, apiRequest{method: http.MethodDelete, server: string(link.To), link: link.Token})
	if !errors.Is(err, errGone) {
		return err
	}
	return nil
}
