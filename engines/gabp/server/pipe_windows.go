package server

import (
	"net"

	"github.com/Microsoft/go-winio"
)

func listenPipe(name string) (net.Listener, error) {
	const ownerOnly = "D:P(A;;GA;;;OW)"
	return winio.ListenPipe(name, &winio.PipeConfig{SecurityDescriptor: ownerOnly})
}
