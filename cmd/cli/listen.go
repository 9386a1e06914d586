package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"turnfold/store/share"
)

// site is where the server listens, and the addresses that it goes by.
type site struct {
	main, shares  net.Listener
	url, shareURL string
	// sharePort is set if links are served on every interface, so that the host in shareURL is a guess.
	sharePort string
}

func listen(o serveOptions) (s site, err error) {
	for _, address := range []*string{&o.url, &o.shareURL} {
		if *address != "" {
			if *address, err = share.ParseAddress(*address); err != nil {
				return s, err
			}
		}
	}
	if s.main, err = listenOn(o.listen, "--listen"); err != nil {
		return s, err
	}
	s.url = cmp.Or(o.url, addressOf(s.main, net.IPv4(127, 0, 0, 1)))
	s.shareURL = cmp.Or(o.shareURL, o.url, addressOf(s.main, networkAddress()))
	if o.shareListen == "" {
		return s, nil
	}
	if s.shares, err = listenOn(o.shareListen, "--share-listen"); err != nil {
		s.close()
		return s, err
	}
	s.shareURL = cmp.Or(o.shareURL, addressOf(s.shares, networkAddress()))
	if address := s.shares.Addr().(*net.TCPAddr); o.shareURL == "" && address.IP.IsUnspecified() {
		s.sharePort = strconv.Itoa(address.Port)
	}
	return s, nil
}

func listenOn(address, flag string) (net.Listener, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = "127.0.0.1:" + address
	}
	listener, err := net.Listen("tcp", address)
	switch {
	case err == nil:
		return listener, nil
	// Windows words it, and numbers it, in its own way.
	case strings.Contains(err.Error(), "already in use"), strings.Contains(err.Error(), "Only one usage"):
		const inUse = "%s is already in use; if turnfold is running there, use `turnfold open`, or else choose another port with %s"
		return nil, fmt.Errorf(inUse, address, flag)
	}
	return nil, fmt.Errorf("cannot listen on %s (%s): %w", address, flag, cmp.Or(errors.Unwrap(err), err))
}

// addressOf is a listener's URL. One that listens on every interface goes by the given one.
func addressOf(listener net.Listener, everywhere net.IP) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = everywhere
	}
	return "http://" + address.String()
}

// networkAddress is the address that others on the network are likeliest to reach.
func networkAddress() net.IP { return append(ownAddresses(), net.IPv4(127, 0, 0, 1))[0] }

// privateAddress is this machine's on a local network, or "".
func privateAddress() string {
	addresses := ownAddresses()
	if i := slices.IndexFunc(addresses, net.IP.IsPrivate); i >= 0 {
		return addresses[i].String()
	}
	return ""
}

func ownAddresses() (own []net.IP) {
	interfaces, _ := net.Interfaces()
	for _, candidate := range interfaces {
		// A bridge for containers has an address even while nothing is on it.
		if candidate.Flags&net.FlagRunning == 0 {
			continue
		}
		addresses, _ := candidate.Addrs()
		for _, address := range addresses {
			if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				own = append(own, network.IP)
			}
		}
	}
	return own
}

func (s site) close() {
	for _, listener := range []net.Listener{s.main, s.shares} {
		if listener != nil {
			_ = listener.Close() // the server has usually closed it already
		}
	}
}
