package sidecar

import (
	"bytes"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

const (
	recentFrames = 20
	// readyDelay gives an engine that does not wait for ready the time to show it.
	readyDelay = 100 * time.Millisecond
)

// tap is the connection as the host sees it. It records the lines, and can take the engine away from the host.
type tap struct {
	net.Conn
	toHost   *io.PipeWriter
	fromTap  *io.PipeReader
	diverted atomic.Bool
	// delay is how long the host's first line is kept back.
	delay time.Duration
	// lines are the engine's since the diversion. It is closed when the engine has closed.
	lines chan []byte
	gone  chan struct{}

	mu     sync.Mutex
	frames []conformance.Frame
	first  []byte
	// early is a line that followed the first before the host had said anything.
	early  []byte
	spoken bool
}

func newTap(conn net.Conn) *tap {
	t := &tap{Conn: conn, lines: make(chan []byte), gone: make(chan struct{})}
	t.fromTap, t.toHost = io.Pipe()
	return t
}

func (t *tap) pump() {
	defer close(t.lines)
	for lines := wire.NewReader(t.Conn); ; {
		line, err := lines.Line()
		if err != nil {
			_ = t.toHost.CloseWithError(err)
			return
		}
		line = bytes.Clone(line)
		if t.record(false, line); !t.diverted.Load() {
			_, _ = t.toHost.Write(append(line, '\n'))
			continue
		}
		select {
		case t.lines <- line:
		case <-t.gone:
			return
		}
	}
}

func (t *tap) record(sent bool, data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch t.spoken = t.spoken || sent; {
	case t.spoken:
	case t.first == nil:
		t.first = append([]byte{}, data...)
	default:
		t.early = data
	}
	t.frames = append(t.frames[max(0, len(t.frames)-recentFrames+1):], conformance.Frame{Sent: sent, Data: data})
}

func (t *tap) recent() []conformance.Frame {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.frames)
}

// opening is what the engine sent before the host spoke, and whether the host has.
func (t *tap) opening() (first, early []byte, spoken bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.first, t.early, t.spoken
}

func (t *tap) divert() { t.diverted.Store(true) }

func (t *tap) Read(data []byte) (int, error) { return t.fromTap.Read(data) }

func (t *tap) Write(data []byte) (int, error) {
	if t.diverted.Load() {
		return len(data), nil
	}
	if _, _, spoken := t.opening(); !spoken {
		time.Sleep(t.delay)
	}
	t.record(true, data)
	return t.Conn.Write(data)
}

func (t *tap) Close() error {
	_ = t.fromTap.Close()
	if t.diverted.Load() {
		return nil
	}
	return t.Conn.Close()
}
