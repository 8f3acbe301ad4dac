//go:build !windows

package wire

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"syscall"

	"github.com/brewrun/brewrun/engines/scratch"
)

// A socket's path holds about a hundred bytes.
const longestTempDir = 64

func listen(path string) (_ net.Listener, address string, remove func(), err error) {
	if path != "" {
		listener, err := listenPrivately(path)
		return listener, path, func() { _ = os.Remove(path) }, err
	}
	parent := os.TempDir()
	if len(parent) > longestTempDir {
		parent = "/tmp"
	}
	dir, remove, err := scratch.Folder(parent)
	if err != nil {
		return nil, parent, nil, err
	}
	path = filepath.Join(dir, "host.sock")
	listener, err := listenPrivately(path)
	if err != nil {
		remove()
	}
	return listener, path, remove, err
}

// listenPrivately sets the mode between bind and listen, when nobody can connect yet.
func listenPrivately(path string) (net.Listener, error) {
	syscall.ForkLock.RLock()
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(socket)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(socket), path)
	defer file.Close()
	if err := syscall.Bind(socket, &syscall.SockaddrUnix{Name: path}); err != nil {
		return nil, err
	}
	if err = os.Chmod(path, 0o600); err == nil {
		err = syscall.Listen(socket, 1)
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	return net.FileListener(file)
}

// Dial connects to a host.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "unix", address)
}
