package share

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"turnfold/store/db"
)

// DefaultListen is where the server listens unless told otherwise.
const DefaultListen = "127.0.0.1:7465"

// DefaultLifetime is how long a link works unless told otherwise.
const DefaultLifetime = "30d"

// BucketLifetime takes its place in a bucket, where no link can last longer.
const BucketLifetime = "7d"

const addressSetting = "address"

var lifetimePattern = regexp.MustCompile(`^([1-9]\d{0,4})([smhdw])$`)

// ParseLifetime reads 45s, 10m, 12h, 30d, 2w or never, which is 0.
func ParseLifetime(text string) (time.Duration, error) {
	const day, longest = 24 * time.Hour, 100 * 365
	if text == "never" {
		return 0, nil
	}
	if match := lifetimePattern.FindStringSubmatch(text); match != nil {
		count, _ := strconv.Atoi(match[1])
		unit := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}[match[2]]
		if count*int(unit/day) <= longest {
			return time.Duration(count) * unit, nil
		}
	}
	return 0, fmt.Errorf("cannot read the expiry %q; write it as 45s, 12h, 30d or never", text)
}

// Expiry is when a lifetime that starts now ends, or 0 for never.
func Expiry(now time.Time, lifetime time.Duration) int64 {
	if lifetime == 0 {
		return 0
	}
	return now.Add(lifetime).UnixMilli()
}

// ParseAddress checks a server's URL, and returns it with no trailing slash.
func ParseAddress(text string) (string, error) {
	address, err := url.Parse(strings.TrimSpace(text))
	isWeb := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	if !isWeb || address.Host == "" || address.User != nil || strings.ContainsAny(text, "?#") {
		return "", fmt.Errorf("%q is not a server's address; write it as https://example.com or http://192.168.1.5:7466/prefix", text)
	}
	return strings.TrimRight(address.String(), "/"), nil
}

// Loopback says whether a host name or address leads only to this machine.
func Loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// LocalOnly says whether a link would work only on this machine.
func LocalOnly(link string) bool {
	address, err := url.Parse(link)
	return err != nil || Loopback(address.Hostname())
}

// hasName says whether a URL's host is a name that another machine could look up.
func hasName(link string) bool {
	address, err := url.Parse(link)
	return err == nil && !Loopback(address.Hostname()) && net.ParseIP(address.Hostname()) == nil
}

// SetAddress records what links start with, for commands to use too.
func (s *Service) SetAddress(ctx context.Context, address string) error {
	return s.Store.Set(ctx, addressSetting, address)
}

// Address is what links start with: that of the server which ran last.
func (s *Service) Address(ctx context.Context) (string, error) {
	address, err := s.Store.Setting(ctx, addressSetting)
	if errors.Is(err, db.ErrNotFound) {
		return "http://" + DefaultListen, nil
	}
	return address, err
}

// URL is the link to give a reader.
func URL(address string, link Link) string { return cmp.Or(link.URL, address+"/s/"+link.Token) }

func tokenOf(tokenOrURL string) string {
	token := strings.TrimSpace(tokenOrURL)
	if end := strings.IndexAny(token, "?#"); end >= 0 {
		token = token[:end]
	}
	if start := strings.LastIndex(token, "/s/"); start >= 0 {
		token, _, _ = strings.Cut(token[start+len("/s/"):], "/")
	} else if strings.HasSuffix(token, ".html") {
		token = path.Base(token)
	}
	return strings.TrimSuffix(strings.TrimSuffix(token, ".md"), ".html")
}

// WorkingURL is the session's newest link that works, or "". One that other machines can open comes first.
func (s *Service) WorkingURL(ctx context.Context, sessionID string) (best string, err error) {
	address, err := s.Address(ctx)
	if err != nil || sessionID == "" {
		return "", err
	}
	links, err := s.Store.Links(ctx)
	for _, link := range links {
		if link.SessionID != sessionID || link.Expired(s.Now()) || link.Paused || link.Revoking || link.Gone {
			continue
		}
		if candidate := URL(address, link); best == "" || LocalOnly(best) && !LocalOnly(candidate) {
			best = candidate
		}
	}
	return best, err
}
