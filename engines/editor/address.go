// Package editor holds what the engines for game editors have in common.
package editor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/brewrun/brewrun/engines"
)

// ParseURL checks an address on this machine, and spells it as the example is spelt. Its path may be left out.
func ParseURL(text, example string) (*url.URL, error) {
	address, _ := url.Parse(example)
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" || parsed.Port() == "" || parsed.User != nil ||
		strings.TrimSuffix(strings.TrimSuffix(parsed.RequestURI(), "/"), address.Path) != "" {
		return nil, fmt.Errorf("%q is not an address such as %s", text, example)
	}
	// Gamebrew refuses a request for localhost.
	if strings.EqualFold(parsed.Hostname(), "localhost") {
		parsed.Host = "127.0.0.1:" + parsed.Port()
	}
	if !net.ParseIP(parsed.Hostname()).IsLoopback() {
		return nil, fmt.Errorf("%q is not on this machine; forward its port to 127.0.0.1", text)
	}
	socket, err := netip.ParseAddrPort(parsed.Host)
	if err != nil || socket.Port() == 0 {
		return nil, fmt.Errorf("%q has no port from 1 to 65535", text)
	}
	address.Host = socket.String()
	return address, nil
}

// Vacant fails if something answers at an address where an editor is about to be launched, since it would be played instead.
func Vacant(ctx context.Context, address *url.URL) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.Host)
	if err != nil {
		return nil
	}
	_ = conn.Close()
	return engines.Errorf(engines.CodeLaunch, "something already answers at %s", address).WithHint("Close it, or remove the launch block to attach to it.")
}

// Unsent reports whether a request failed for want of a connection, and so cannot have run.
func Unsent(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}
