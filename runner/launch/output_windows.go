package launch

import (
	"io"
	"os"
)

// readPipe copies a pipe to a tail. An anonymous pipe cannot be read without blocking, so there is no catching up.
func readPipe(pipe *os.File, into *tail) (copyAll, catchUp func()) {
	return func() { _, _ = io.Copy(into, pipe) }, func() {}
}
