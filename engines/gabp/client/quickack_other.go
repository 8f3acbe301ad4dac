//go:build !linux

package client

import "net"

func withQuickAck(conn *net.TCPConn) net.Conn { return conn }
