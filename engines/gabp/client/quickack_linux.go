package client

import (
	"net"
	"syscall"
)

// quickAck acknowledges at once. A bridge that writes header and body apart with
// Nagle's algorithm on, as Lib.GAB does, otherwise waits 40 ms between them.
type quickAck struct {
	net.Conn
	socket syscall.RawConn
}

func withQuickAck(conn *net.TCPConn) net.Conn {
	socket, err := conn.SyscallConn()
	if err != nil {
		return conn
	}
	return quickAck{conn, socket}
}

// Read sets the option anew, which also sends the acknowledgement that is owed.
func (q quickAck) Read(buffer []byte) (int, error) {
	n, err := q.Conn.Read(buffer)
	if n > 0 {
		_ = q.socket.Control(func(fd uintptr) {
			_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1)
		})
	}
	return n, err
}
