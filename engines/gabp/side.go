package gabp

import (
	"context"
	"sync"

	"github.com/brewrun/brewrun/engines/gabp/client"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// aside opens another connection, since a busy tool may block the reader of the
// main one. Where a bridge takes only one client, it lends the main connection.
func (s *session) aside(ctx context.Context) (conn *client.Conn, release func()) {
	if s.address.Name != "" {
		if stream, err := client.Dial(ctx, s.address); err == nil {
			conn = client.New(stream, nil)
			if _, err := conn.Hello(ctx, s.token); err == nil {
				return conn, conn.Close
			}
			conn.Close()
		}
	}
	return s.main.Load(), func() {}
}

// viewer is the connection that the live view keeps.
type viewer struct {
	mu      sync.Mutex
	conn    *client.Conn
	release func()
	closed  bool
}

// Frame implements engines.Spectator.
func (s *session) Frame(ctx context.Context) ([]byte, error) {
	if !s.has(toolCapture) {
		return nil, lacks(toolCapture)
	}
	conn := s.viewer.current()
	if conn == nil {
		var release func()
		conn, release = s.aside(ctx)
		s.viewer.keep(conn, release)
	}
	result, err := conn.Request(ctx, wire.MethodToolsCall, s.callParams(toolCapture, nil))
	if err != nil {
		return nil, err
	}
	return decodeImage(toolCapture, result)
}

func (v *viewer) current() *client.Conn {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.conn == nil || v.conn.Err() != nil {
		return nil
	}
	return v.conn
}

func (v *viewer) keep(conn *client.Conn, release func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.release != nil {
		v.release()
	}
	v.conn, v.release = conn, release
	if v.closed {
		release()
	}
}

func (v *viewer) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.closed = true
	if v.release != nil {
		v.release()
	}
}
