package redact

import (
	"context"
	"net/netip"
	"slices"
	"strings"
)

// The kinds of thing that may be private.
const (
	EmailKind   = "E-mail address"
	HostKind    = "Internal host"
	AddressKind = "Internal address"
	LoginKind   = "Login name"
	// PasswordWordKind is a secret that is not hidden in every place, as a common word is not.
	PasswordWordKind = "Word that is also a password"
)

// mostPrivate bounds the list, which nobody would read to its end.
const mostPrivate = 500

// privateFinder finds what may be private in text that has been redacted.
type privateFinder struct {
	// words gives the kind of each login name and password word.
	words map[string]kind
	// lengths has a bit for the length of each, by its first byte.
	lengths [256]uint64
}

// privateHit is a place where one stands.
type privateHit struct {
	start, end int
	kind       kind
}

// roleNames are logins that name nobody.
var roleNames = []string{"user", "root", "admin", "runner", "ubuntu", "node", "app", "dev", "test", "vscode", "name", "username", "you"}

func (h *hider) newPrivateFinder() *privateFinder {
	p := &privateFinder{words: map[string]kind{}}
	add := func(word string, k kind) {
		if len(word) >= 3 && len(word) < 64 && len(p.words) < mostPrivate {
			p.words[word] = k
			p.lengths[word[0]] |= 1 << len(word)
		}
	}
	for _, login := range h.homes.order {
		if !slices.Contains(roleNames, login) {
			add(login, loginKind)
		}
	}
	for _, s := range h.subjects {
		if !s.shown && (s.reach == asValue || s.reach == offered) {
			add(s.text, passwordWordKind)
		}
	}
	return p
}

var mailboxBytes, nameTails = classOf(alphanumeric + "_-.+"), classOf(".-")

func (p *privateFinder) find(ctx context.Context, text string) (hits []privateHit) {
	pace := cancelCheckOf(ctx)
	add := func(k kind, start, end int) {
		hits = append(roomFor(hits), privateHit{start, end, k})
	}
	for at := 0; at < len(text) && !pace.stopsAt(at); at++ {
		start := at
		if at = dottedBytes.end(text, at); at-start < 3 {
			continue
		}
		if byteAt(text, start-1) == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
			start++
		}
		name := text[start:max(start, nameTails.start(text, at))]
		end := start + len(name)
		switch {
		case len(name) < 3:
		case p.lengths[name[0]]&(1<<len(name)) != 0 && p.words[name] != 0:
			add(p.words[name], start, end)
		case strings.IndexByte(name, '.') < 0:
		case isInternalHost(name) && byteAt(text, end) != '(':
			add(hostKind, start, end)
		case byteAt(text, start-1) == '@' && alnums.at(text, start-2):
			if from := mailboxBytes.start(text, start-1); isEmail(text[from:start-1], name) {
				if byteAt(text, from-1) == '\\' {
					from++
				}
				add(emailKind, from, end)
			}
		case digits[name[0]] && isInternalAddress(name):
			add(addressKind, start, end)
		}
	}
	return hits
}

func isEmail(mailbox, domain string) bool {
	ending := domain[strings.LastIndexByte(domain, '.')+1:]
	impersonal := mailbox == "git" || hasAnyPrefix(mailbox, "noreply", "no-reply") || strings.HasPrefix(domain, "example.")
	return len(ending) >= 2 && letters.all(ending) && !impersonal && !strings.HasPrefix(domain[1:], "x.")
}

func isInternalHost(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	isCode := strings.Contains(name, "_") || uppers.count(name) > 0 && !strings.HasSuffix(name, ".local")
	if name[0] == '.' || isCode || name == "host.docker.internal" {
		return false
	}
	switch name[dot+1:] {
	case "internal", "corp", "lan", "intranet", "intra", "svc", "consul", "localdomain":
		return true
	case "local":
		return !hasAnyPrefix(name, "settings.", "threading.", "this.", "self.", "env.", "config.", "storage.")
	case "com", "net", "org", "io", "dev", "cloud":
		return strings.Contains(name, ".internal.") || strings.Contains(name, ".corp.") || strings.Contains(name, "intranet.") ||
			strings.HasSuffix(name, ".ts.net") || strings.HasSuffix(name, ".rds.amazonaws.com")
	}
	return false
}

// sharedRange is where carriers and mesh networks put their machines.
var sharedRange = netip.MustParsePrefix("100.64.0.0/10")

func isInternalAddress(name string) bool {
	if strings.Count(name, ".") != 3 {
		return false
	}
	address, err := netip.ParseAddr(name)
	return err == nil && (address.IsPrivate() || sharedRange.Contains(address))
}
