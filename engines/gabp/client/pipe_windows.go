package client

import (
	"context"
	"net"

	"github.com/Microsoft/go-winio"
	"github.com/google/uuid"
)

func dialNamedPipe(ctx context.Context, name string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, name)
}

// NewPipe names a pipe for one launch. remove clears up after it.
func NewPipe() (address Address, remove func(), err error) {
	return Address{Pipe: true, Name: namedPipePrefix + "gabp-" + uuid.NewString()}, func() {}, nil
}
