package server

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/brewrun/brewrun/engines/gabp/wire"
)

// Serve answers the clients of a listener until ctx ends, and closes it.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.Accept()
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		go s.ServeStream(ctx, conn)
	}
}

// ServeLaunched serves where the environment of a launch says.
func (s *Server) ServeLaunched(ctx context.Context, getenv func(string) string, stdin io.Reader, stdout io.Writer) error {
	var listener net.Listener
	var err error
	switch getenv(wire.EnvTransport) {
	case wire.TransportStdio:
		return s.serveStdio(ctx, stdio{stdin, stdout})
	case wire.TransportPipe:
		listener, err = listenPipe(getenv(wire.EnvPipe))
	default:
		port := getenv(wire.EnvPort)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return fmt.Errorf("%s is %q, which is not a port", wire.EnvPort, port)
		}
		listener, err = net.Listen("tcp", "127.0.0.1:"+port)
	}
	if err != nil {
		return err
	}
	return s.Serve(ctx, listener)
}

// serveStdio does not wait for the reader once ctx ends: a read of standard input cannot be interrupted.
func (s *Server) serveStdio(ctx context.Context, stream stdio) error {
	ctx, finish := context.WithCancel(ctx)
	go func() {
		s.ServeStream(ctx, stream)
		finish()
	}()
	<-ctx.Done()
	return nil
}

type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }
