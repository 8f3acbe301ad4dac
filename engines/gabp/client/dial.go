package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"time"
)

// Address is where a bridge listens.
type Address struct {
	// Pipe marks Name as a Unix socket or a named pipe, not a host and port.
	Pipe bool
	Name string
}

func (a Address) String() string { return a.Name }

// Loopback is a TCP port of this machine.
func Loopback(port int) Address { return Address{Name: "127.0.0.1:" + strconv.Itoa(port)} }

// ParseAddress reads HOST:PORT, unix:PATH or \\.\pipe\NAME. GABP has no
// encryption, so the host has to be this machine.
func ParseAddress(text string) (Address, error) {
	if path, found := strings.CutPrefix(text, "unix:"); found && path != "" {
		return Address{Pipe: true, Name: path}, nil
	}
	if strings.HasPrefix(text, namedPipePrefix) {
		return Address{Pipe: true, Name: text}, nil
	}
	host, port, err := net.SplitHostPort(text)
	number, badPort := strconv.ParseUint(port, 10, 16)
	if err != nil || badPort != nil || number == 0 {
		return Address{}, fmt.Errorf(`%q is not an address such as "127.0.0.1:5174", "unix:/tmp/game.sock" or a named pipe`, text)
	}
	if host == "localhost" {
		return Loopback(int(number)), nil
	}
	if !net.ParseIP(host).IsLoopback() {
		return Address{}, fmt.Errorf("%q is not on this machine, and GABP sends its token in clear; forward a local port to it", text)
	}
	return Address{Name: text}, nil
}

const namedPipePrefix = `\\.\pipe\`

// Dial connects once.
func Dial(ctx context.Context, address Address) (io.ReadWriteCloser, error) {
	var dialer net.Dialer
	switch {
	case address.Pipe && strings.HasPrefix(address.Name, namedPipePrefix):
		return dialNamedPipe(ctx, address.Name)
	case address.Pipe:
		return dialer.DialContext(ctx, "unix", address.Name)
	}
	conn, err := dialer.DialContext(ctx, "tcp", address.Name)
	if err != nil {
		return nil, err
	}
	return withQuickAck(conn.(*net.TCPConn)), nil
}

// ErrExited is Await's answer when the game ended without listening.
var ErrExited = errors.New("the game exited")

// Await dials until a starting game listens. Each pause is a fiftieth of the
// time so far, so a quick game is met at once and a slow one is not hammered.
func Await(ctx context.Context, address Address, exited <-chan struct{}) (io.ReadWriteCloser, error) {
	const shortest, longest = 250 * time.Microsecond, 50 * time.Millisecond
	for began := time.Now(); ; {
		stream, err := Dial(ctx, address)
		if err == nil {
			return stream, nil
		}
		select {
		case <-time.After(min(max(time.Since(began)/50, shortest), longest)):
		case <-exited:
			return nil, ErrExited
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
