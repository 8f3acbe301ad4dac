package wire

import (
	"context"
	"net"
	"sync"

	"github.com/brewrun/brewrun/engines"
)

// SocketVariable tells a launched game where its host listens.
const SocketVariable = "PLAYERTHREE_SIDECAR_SOCKET"

// Listener waits for one engine, on a Unix socket or a Windows named pipe that only this user can open.
type Listener struct {
	Address  string
	listener net.Listener
	// Close stops listening and removes what Listen made. It may be called again.
	Close func()
}

// Listen listens at an address, or at a new private one if that is empty.
func Listen(address string) (*Listener, error) {
	listener, address, remove, err := listen(address)
	if err != nil {
		return nil, engines.Errorf(engines.CodeUnreachable, "cannot listen at %s: %w", address, err).
			WithHint("A socket needs a short path in a folder that exists. Remove one that is left over, unless another host is using it.")
	}
	return &Listener{Address: address, listener: listener, Close: sync.OnceFunc(func() {
		_ = listener.Close()
		remove()
	})}, nil
}

// Env is what a game must be launched with.
func (l *Listener) Env() engines.LaunchOptions {
	return engines.LaunchOptions{Env: map[string]string{SocketVariable: l.Address}}
}

// Accept takes one connection, and then listens no more.
func (l *Listener) Accept(ctx context.Context) (net.Conn, error) {
	defer l.Close()
	defer context.AfterFunc(ctx, l.Close)()
	conn, err := l.listener.Accept()
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return conn, err
}
