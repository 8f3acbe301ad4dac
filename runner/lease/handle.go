package lease

import (
	"context"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Handle is one holder's turn.
type Handle struct {
	lease   *Lease
	ticket  *Ticket
	granted time.Time
	done    chan struct{}
	// command is full while a command runs. Blocked senders are served in order.
	command chan struct{}

	// The lease's lock guards the rest.
	err         error
	busy        bool
	idle, limit alarm
}

func newHandle(t *Ticket) *Handle {
	return &Handle{
		lease: t.lease, ticket: t, granted: time.Now(),
		done: make(chan struct{}), command: make(chan struct{}, 1),
	}
}

// Terms returns what the turn was asked for with.
func (h *Handle) Terms() Terms { return h.ticket.terms }

// Done is closed when the turn is over. A command may still be draining.
func (h *Handle) Done() <-chan struct{} { return h.done }

// Err says why the turn is over, and is nil until then.
func (h *Handle) Err() error {
	h.lease.mu.Lock()
	defer h.lease.mu.Unlock()
	return h.err
}

// Begin waits for the holder's earlier commands and starts one more. Until end is
// called the holder is not idle, and nobody else gets the game. It does not nest.
func (h *Handle) Begin(ctx context.Context) (end func(), err error) {
	select {
	case h.command <- struct{}{}:
	case <-h.done:
		return nil, h.Err()
	case <-ctx.Done():
		return nil, engines.Errorf(engines.CodeInterrupted, "the command was not started: %w", ctx.Err())
	}
	h.lease.mu.Lock()
	defer h.lease.mu.Unlock()
	if h.err != nil {
		<-h.command
		return nil, h.err
	}
	h.busy = true
	h.idle.stop()
	return sync.OnceFunc(h.endCommand), nil
}

func (h *Handle) endCommand() {
	h.lease.mu.Lock()
	defer h.lease.mu.Unlock()
	h.busy = false
	<-h.command
	if h.err != nil {
		h.lease.remove(h.ticket)
		return
	}
	h.restartIdle()
}

// Heartbeat restarts the idle timer.
func (h *Handle) Heartbeat() error {
	h.lease.mu.Lock()
	defer h.lease.mu.Unlock()
	if h.err == nil && !h.busy {
		h.restartIdle()
	}
	return h.err
}

// Release ends the turn. It does not block, and may be repeated.
func (h *Handle) Release() {
	h.lease.mu.Lock()
	defer h.lease.mu.Unlock()
	h.finish(engines.Errorf(engines.CodeLease, "the lease was released").WithHint("Acquire it again."))
}

func (h *Handle) startClocks() {
	h.restartIdle()
	longest := h.Terms().Max
	h.limit.set(h.lease, longest, func() {
		h.finish(engines.Errorf(engines.CodeLease, "the lease reached its maximum of %s", longest).
			WithHint("Acquire it again, or raise the lease's max."))
	})
}

func (h *Handle) restartIdle() {
	ttl := h.Terms().TTL
	h.idle.set(h.lease, ttl, func() {
		h.finish(engines.Errorf(engines.CodeLease, "the lease lapsed after %s without a command", ttl).
			WithHint("Acquire it again. A heartbeat, or a longer ttl, keeps it through a pause."))
	})
}

func (h *Handle) finish(reason error) {
	if h.err != nil {
		return
	}
	h.err = reason
	h.idle.stop()
	h.limit.stop()
	close(h.done)
	if !h.busy {
		h.lease.remove(h.ticket)
	}
}
