//go:build unix

package launch

import (
	"errors"
	"os"
	"sync"
	"syscall"
)

// readPipe copies a pipe to a tail. catchUp takes in, there and then, whatever has been written so far.
func readPipe(pipe *os.File, into *tail) (copyAll, catchUp func()) {
	raw, _ := pipe.SyscallConn() // it fails only for a nil file
	var reading sync.Mutex
	// One read empties a full pipe.
	buffer := make([]byte, 64<<10)
	read := func(fd uintptr) (int, error) {
		reading.Lock()
		defer reading.Unlock()
		size, err := syscall.Read(int(fd), buffer)
		_, _ = into.Write(buffer[:max(size, 0)])
		return size, err
	}
	untilEmpty := func(fd uintptr) (ended bool) {
		for {
			if size, err := read(fd); size <= 0 && !errors.Is(err, syscall.EINTR) {
				return !errors.Is(err, syscall.EAGAIN)
			}
		}
	}
	return func() { _ = raw.Read(untilEmpty) }, func() { _ = raw.Control(func(fd uintptr) { _, _ = read(fd) }) }
}
