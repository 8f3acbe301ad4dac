package gabp

import (
	"errors"
	"fmt"
	"net"
	"strconv"

	sockets "github.com/shirou/gopsutil/v4/net"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func networkChecks() []check {
	return []check{
		rule("net.loopback", must, "the port is bound to loopback only", listening(checkLoopback)),
		rule("net.reaccept", should, "a new client is served after one has left, even in mid-frame", listening(inSession(func(p *probe) error {
			p, err := p.rejoin()
			if err != nil {
				return fmt.Errorf("after a client left: %w", err)
			}
			whole := framed(request(noMethod, nil))
			p.sendBytes(whole[:len(whole)-20])
			if _, err := p.rejoin(); err != nil {
				return fmt.Errorf("after a client left in mid-frame: %w", err)
			}
			return nil
		}))),
		rule("net.many", should, "a second client is served or refused, and the first is unharmed", listening(inSession(func(p *probe) error {
			if second, err := p.dial(p.ctx); err == nil {
				if _, err := second.ask(wire.MethodHello, p.hello()); err != nil && !errors.Is(err, errClosed) {
					return fmt.Errorf("the second client: %w", err)
				}
			}
			if _, err := p.ask(noMethod, nil); err != nil {
				return fmt.Errorf("the first client, once a second had come: %w", err)
			}
			return nil
		}))),
	}
}

// checkLoopback reads the system's table of sockets, and dials nothing.
func checkLoopback(p *probe) error {
	if p.address.Pipe {
		return conformance.Skipf("the bridge is on a pipe")
	}
	table, err := sockets.ConnectionsWithoutUidsWithContext(p.ctx, "tcp")
	if err != nil {
		return conformance.Skipf("the table of sockets cannot be read: %v", err)
	}
	_, port, _ := net.SplitHostPort(p.address.Name)
	found := false
	for _, socket := range table {
		if socket.Status != "LISTEN" || strconv.Itoa(int(socket.Laddr.Port)) != port {
			continue
		}
		if found = true; !net.ParseIP(socket.Laddr.IP).IsLoopback() {
			return fmt.Errorf("port %s is bound to %s, so other machines can reach it", port, socket.Laddr.IP)
		}
	}
	if !found {
		return conformance.Skipf("the table of sockets does not show port %s", port)
	}
	return nil
}
