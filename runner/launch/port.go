package launch

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// Games get ports below every system's ephemeral range, so that no outgoing
// connection takes one while its game is booting.
const (
	firstPort = 20000
	portCount = 3000
	// twinOffset leads to the UDP port that stands for a game's port.
	twinOffset = 9000
)

// forking is held to start a process, which briefly shares our open sockets and
// could keep a probed port busy.
var forking sync.RWMutex

// reservedPort is kept from every other launch on the machine by holding its twin,
// which the system frees if brewrun dies.
type reservedPort struct {
	number int
	twin   *net.UDPConn
}

func reservePort() (*reservedPort, error) {
	forking.Lock()
	defer forking.Unlock()
	loopback := net.IPv4(127, 0, 0, 1)
	var err error
	for i, offset := 0, rand.IntN(portCount); i < portCount; i++ {
		port := &reservedPort{number: firstPort + (offset+i)%portCount}
		if port.twin, err = net.ListenUDP("udp4", &net.UDPAddr{IP: loopback, Port: port.number + twinOffset}); err != nil {
			continue
		}
		var probe *net.TCPListener
		if probe, err = net.ListenTCP("tcp4", &net.TCPAddr{IP: loopback, Port: port.number}); err == nil {
			_ = probe.Close()
			return port, nil
		}
		port.release()
	}
	return nil, fmt.Errorf("no loopback port from %d to %d is free: %w", firstPort, firstPort+portCount-1, err)
}

func (p *reservedPort) release() { _ = p.twin.Close() }
