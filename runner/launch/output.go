package launch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	tailBytes = 16 << 10
	// drainTimeout applies only when a surviving process keeps the output open.
	drainTimeout = 500 * time.Millisecond
)

// tail keeps the end of a stream.
type tail struct {
	ended   chan struct{}
	catchUp func()

	mu     sync.Mutex
	data   []byte
	errors scriptErrors
}

func follow(pipe *os.File) *tail {
	t := &tail{ended: make(chan struct{})}
	var copyAll func()
	copyAll, t.catchUp = readPipe(pipe, t)
	go func() {
		defer close(t.ended)
		defer pipe.Close()
		copyAll()
	}()
	return t
}

// silence is the output of a game that a store started.
func silence() *tail {
	t := &tail{ended: make(chan struct{}), catchUp: func() {}}
	close(t.ended)
	return t
}

func (t *tail) Write(chunk []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.errors.scan(chunk)
	t.data = append(t.data, chunk...)
	// Keeping more than is shown lets a secret be masked before the cut can split it.
	if extra := len(t.data) - 2*tailBytes; extra > tailBytes {
		t.data = append(t.data[:0], t.data[extra:]...)
	}
	return len(chunk), nil
}

func (t *tail) drain() {
	select {
	case <-t.ended:
	case <-time.After(drainTimeout):
	}
}

func (t *tail) text(secrets ...string) string {
	t.mu.Lock()
	data := bytes.Clone(t.data)
	t.mu.Unlock()
	for _, secret := range secrets {
		data = bytes.ReplaceAll(data, []byte(secret), bytes.Repeat([]byte("*"), len(secret)))
	}
	if len(data) > tailBytes {
		data = data[len(data)-tailBytes:]
		if _, lines, _ := bytes.Cut(data, []byte("\n")); len(lines) > 0 {
			data = lines
		}
	}
	return strings.TrimRight(strings.ToValidUTF8(string(data), "\uFFFD"), "\r\n")
}

// pipes is brewrun's side of a game's standard input and output.
type pipes struct {
	io.ReadCloser
	io.WriteCloser
	childEnds []*os.File
}

// connectStdio makes its own pipes because exec closes its ones at exit, losing the game's last words.
func connectStdio(cmd *exec.Cmd) (*pipes, error) {
	childIn, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	out, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childIn.Close(), in.Close())
	}
	cmd.Stdin, cmd.Stdout = childIn, childOut
	return &pipes{ReadCloser: out, WriteCloser: in, childEnds: []*os.File{childIn, childOut}}, nil
}

func (p *pipes) closeChildEnds() {
	for _, end := range p.childEnds {
		_ = end.Close()
	}
}

func (p *pipes) Close() error { return errors.Join(p.WriteCloser.Close(), p.ReadCloser.Close()) }
