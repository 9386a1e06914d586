package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"turnfold/handlers"
	"turnfold/store/share"
	"turnfold/store/share/signin"
)

// A secret in a flag would show in the list of processes.
const clientSecretVariable = "TURNFOLD_OIDC_CLIENT_SECRET" //nolint:gosec // a variable's name

// With sign-in the owner does not choose each publisher, so there is a quota from the start.
var usualQuota = share.Quota{Links: 20_000, Bytes: 2_000_000_000}

type teamOptions struct {
	issuer, clientID, groupsClaim string
	domains, groups, proxies      []string
	forbidPublic                  bool
	quotaLinks, quotaSize         string
}

func (o *teamOptions) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.issuer, "oidc-issuer", "", "sign members in with the OpenID Connect provider at this `URL`")
	flags.StringVar(&o.clientID, "oidc-client-id", "", "this server's client `id` there; put its secret in "+clientSecretVariable)
	flags.StringVar(&o.groupsClaim, "oidc-groups-claim", "groups", "the `claim` that lists someone's groups")
	flags.StringSliceVar(&o.domains, "allow-domain", nil, "let in verified e-mail addresses of these `domains`")
	flags.StringSliceVar(&o.groups, "allow-group", nil, "let in the members of these `groups`")
	flags.BoolVar(&o.forbidPublic, "forbid-public", false, "keep every link to members")
	flags.StringVar(&o.quotaLinks, "quota-links", "", "`number` of links that each publisher may keep, or 0 for any; with sign-in, 20000")
	flags.StringVar(&o.quotaSize, "quota-size", "", "`size` that each publisher's links may take, or 0 for any; with sign-in, 2GB")
	flags.StringSliceVar(&o.proxies, "trusted-proxy", nil, "believe X-Forwarded-For from these `addresses` or networks, besides loopback")
}

// startTeam gives the server its sign-in, its quota and its proxies, and keeps its library up to date.
func (a *app) startTeam(ctx context.Context, group *errgroup.Group, server *handlers.Server, o teamOptions) (err error) {
	var teamErr, quotaErr, proxiesErr error
	server.Team, teamErr = o.team(server, a.getenv(clientSecretVariable))
	server.Quota, quotaErr = o.quota()
	server.Proxies, proxiesErr = o.trustedProxies()
	if err := errors.Join(teamErr, quotaErr, proxiesErr); err != nil {
		return err
	}
	unsaved := server.Library.Links.SetPolicy(ctx, server.Policy())
	if server.Team == nil {
		return nil // a policy that is left from sign-in only makes links stricter
	}
	if unsaved != nil {
		return fmt.Errorf("cannot record that new links are for members: %w", unsaved)
	}
	if server.Team.Library, err = server.Library.OpenTeam(ctx); err != nil {
		return err
	}
	a.tell("Members sign in at %s/team. The provider must allow the redirect address %s", server.ShareURL, server.Team.Provider.RedirectURL)
	group.Go(func() error { server.Team.Library.Run(ctx, server.Log); return nil })
	group.Go(func() error {
		// Links and earlier sign-ins work without it.
		if err := server.Team.Provider.Check(ctx); err != nil && ctx.Err() == nil {
			a.tell("turnfold: nobody can sign in for now: %v", err)
		}
		return nil
	})
	return nil
}

func (o teamOptions) team(server *handlers.Server, clientSecret string) (*handlers.Team, error) {
	rules := signin.Rules{Issuer: strings.TrimSpace(o.issuer), Groups: share.Words(o.groups...)}
	for _, text := range share.Words(o.domains...) {
		domain, err := signin.ParseDomain(text)
		if err != nil {
			return nil, err
		}
		rules.Domains = append(rules.Domains, domain)
	}
	hasRule := len(rules.Domains)+len(rules.Groups) > 0
	if rules.Issuer == "" {
		if hasRule || o.forbidPublic || o.clientID != "" {
			return nil, errors.New("--oidc-client-id, --allow-domain, --allow-group and --forbid-public need --oidc-issuer; " +
				"without it nobody signs in")
		}
		return nil, nil
	}
	switch _, err := share.ParseAddress(rules.Issuer); {
	case err != nil, !strings.HasPrefix(rules.Issuer, "https://") && !share.LocalOnly(rules.Issuer):
		return nil, fmt.Errorf("--oidc-issuer is %q, and must be an https:// address, written as the provider writes it", rules.Issuer)
	case o.clientID == "":
		return nil, errors.New("--oidc-issuer needs --oidc-client-id, and the client's secret in " + clientSecretVariable)
	case !hasRule:
		return nil, errors.New("--oidc-issuer needs --allow-domain or --allow-group, or anyone with an account there could enter")
	}
	provider := &signin.Provider{
		Rules: rules, ClientID: strings.TrimSpace(o.clientID), ClientSecret: strings.TrimSpace(clientSecret),
		RedirectURL: server.ShareURL + handlers.CallbackPath, GroupsClaim: o.groupsClaim, Now: server.Now,
	}
	return &handlers.Team{Provider: provider, NoPublic: o.forbidPublic}, nil
}

func (o teamOptions) quota() (quota share.Quota, err error) {
	if o.issuer != "" {
		quota = usualQuota
	}
	if o.quotaLinks != "" {
		if _, err := fmt.Sscanf(o.quotaLinks+"\n", "%d\n", &quota.Links); err != nil || quota.Links < 0 {
			return quota, fmt.Errorf("--quota-links is %q, and must be a number, or 0 for no limit", o.quotaLinks)
		}
	}
	if o.quotaSize != "" {
		bytes, err := humanize.ParseBytes(o.quotaSize)
		if err != nil || bytes > math.MaxInt64 {
			return quota, fmt.Errorf("--quota-size is %q, and must be a size such as 500MB, or 0 for no limit", o.quotaSize)
		}
		quota.Bytes = int64(bytes)
	}
	return quota, nil
}

func (o teamOptions) trustedProxies() (networks []*net.IPNet, err error) {
	for _, text := range share.Words(o.proxies...) {
		if address, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(address, address.BitLen()).String()
		}
		_, network, err := net.ParseCIDR(text)
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy has %q, and takes addresses such as 172.17.0.1 or networks such as 172.16.0.0/12", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
