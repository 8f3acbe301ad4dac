package host

import (
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// watchdog bounds each wait for the engine, more cheaply than a timer for each would.
type watchdog struct {
	// wait is nil when the engine owes nothing.
	wait atomic.Pointer[wait]
}

type wait struct {
	since time.Time
	what  string
}

func (h *Host) watch() {
	limit := h.options.CallTimeout
	for left := limit; ; {
		select {
		case <-time.After(left):
		case <-h.dead:
			return
		}
		current := h.wait.Load()
		if left = limit; current == nil {
			continue
		}
		if left -= time.Since(current.since); left <= 0 {
			late := wire.Errorf(wire.Timeout, "it did not %s within %s", current.what, limit)
			h.end(engines.Errorf(engines.CodeFrozen, "the game is frozen: %w", late).WithHint("If it is only slow, raise the game's call_timeout."), late)
			return
		}
	}
}
