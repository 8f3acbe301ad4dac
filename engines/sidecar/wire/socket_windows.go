package wire

import (
	"context"
	"crypto/rand"
	"net"

	"github.com/Microsoft/go-winio"
)

func listen(name string) (_ net.Listener, address string, remove func(), err error) {
	const ownerOnly = "D:P(A;;GA;;;OW)"
	if name == "" {
		name = `\\.\pipe\brewrun-` + rand.Text()
	}
	listener, err := winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: ownerOnly, InputBufferSize: 64 << 10, OutputBufferSize: 64 << 10})
	return listener, name, func() {}, err
}

// Dial connects to a host.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	return winio.DialPipeContext(ctx, address)
}
