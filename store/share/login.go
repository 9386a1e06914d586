package share

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/oauth2"

	"turnfold/store/db"
)

const (
	loginAPI      = "/api/login"
	linksOfPrefix = "links-of:"
)

// Login is a request for a publisher token, which a member confirms in their browser. Only this process can redeem its code.
type Login struct {
	// URL is the page that asks them.
	URL string

	server, links, verifier string
}

// StartLogin asks a team server where its members sign in. The page will send the browser back to that port of 127.0.0.1.
func StartLogin(ctx context.Context, server string, port int) (Login, error) {
	receipt, err := send(ctx, "", apiRequest{method: http.MethodGet, server: server, api: loginAPI})
	if receipt.status == http.StatusNotFound && receipt.Error != "" {
		const advice = "its owner can issue you a token for --token"
		return Login{}, db.Refuse("%s has no sign-in, or is not its server's main address; %s", server, advice)
	}
	if err != nil {
		return Login{}, err
	}
	// It is handed to the system's opener, which would take any scheme.
	page, err := ParseAddress(receipt.URL)
	if err != nil {
		return Login{}, db.Refuse("%s did not answer as a turnfold server does", server)
	}
	login := Login{server: server, links: strings.TrimSuffix(page, "/team/login"), verifier: oauth2.GenerateVerifier()}
	login.URL = page + "?" + url.Values{"challenge": {oauth2.S256ChallengeFromVerifier(login.verifier)}, "port": {strconv.Itoa(port)}}.Encode()
	return login, nil
}

// FinishLogin trades the page's code for a token, keeps that, and returns who the member is.
func (s *Service) FinishLogin(ctx context.Context, login Login, code string) (member string, err error) {
	form := url.Values{"code": {strings.TrimSpace(code)}, "verifier": {login.verifier}}
	receipt, err := send(ctx, "", apiRequest{method: http.MethodPost, server: login.server, api: loginAPI, query: form})
	if err != nil {
		return "", err
	}
	if !tokenForm.MatchString(receipt.Token) {
		return "", db.Refuse("%s did not answer as a turnfold server does", login.server)
	}
	if err := s.keepToken(ctx, login.server, receipt.Token); err != nil {
		return "", err
	}
	// Its links may have another address than it has.
	return receipt.Member, s.Private.Set(ctx, linksOfPrefix+login.server, login.links)
}

// ReadingToken is the token for the team server that a link is of, if this machine has signed in there.
func (s *Service) ReadingToken(ctx context.Context, link string) (string, error) {
	servers, err := s.Private.SettingNames(ctx, linksOfPrefix)
	for _, server := range servers {
		if links, _ := s.Private.Setting(ctx, linksOfPrefix+server); strings.HasPrefix(link, links+"/s/") {
			tokens, _ := s.Private.Setting(ctx, serverTokenPrefix+server) // there is none after a logout
			newest, _, _ := strings.Cut(tokens, "\n")
			return newest, nil
		}
	}
	return "", err
}

// Logout ends the member's tokens that this machine has for a server, and counts them.
// Those that its owner issued stay, since nothing else can revoke their links.
func (s *Service) Logout(ctx context.Context, server string) (ended int, err error) {
	saved, err := s.Private.Setting(ctx, serverTokenPrefix+server)
	if err != nil {
		return 0, db.IgnoreNotFound(err)
	}
	tokens := Words(saved)
	left := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool {
		receipt, refused := send(ctx, token, apiRequest{method: http.MethodDelete, server: server, api: loginAPI})
		if receipt.status == 0 {
			err = refused
		}
		return refused == nil || receipt.status == http.StatusUnauthorized
	})
	return len(tokens) - len(left), errors.Join(err, s.Private.Set(ctx, serverTokenPrefix+server, strings.Join(left, "\n")))
}
