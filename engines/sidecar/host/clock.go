package host

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// hold is a request that keeps the engine waiting while a script acts.
type hold struct {
	request
	// credits are the ticks of an advance that are not yet spent.
	credits int
}

func (h *Host) hold(asked request, credits int) {
	h.held = &hold{asked, credits}
	h.keepAlive.Reset(h.options.KeepAlive - time.Since(asked.arrived))
}

// Release answers the held request, if there is one, and drops the ticks that it has left.
func (h *Host) Release() {
	held := h.held
	switch h.held = nil; {
	case held == nil:
	case held.Text("op") == "host":
		h.operate(held.request)
	case held.credits > 0 && !h.played.Over() && h.Manifest.Controls["pausable"]:
		h.reply(held.request, nil, wire.Errorf(wire.Paused, "the script is idle"))
	default:
		h.reply(held.request, wire.Object{"tick": h.played.Tick}, nil)
	}
}

// Held is the id of the request being held, or 0.
func (h *Host) Held() int {
	if h.held == nil {
		return 0
	}
	return h.held.ID()
}

// attend keeps the engine from timing out during a long job.
func (h *Host) attend() {
	select {
	case <-h.keepAlive.C:
		h.Release()
	default:
		h.takeWaiting()
	}
}

// serveUntil answers the engine until something is true.
func (h *Host) serveUntil(ctx context.Context, done func() bool) error {
	for !done() {
		if h.Release(); done() || h.takeWaiting() {
			continue
		}
		select {
		case next := <-h.listen():
			h.receive(next)
		case <-ctx.Done():
			return ctx.Err()
		case <-h.dead:
			return h.cause
		}
	}
	return nil
}

// Begin waits until the engine has set up the planned match and is waiting for ticks.
func (h *Host) Begin(ctx context.Context) (*Match, error) {
	if err := h.serveUntil(ctx, func() bool { return h.failedPlan != nil || h.held != nil }); err != nil {
		return nil, err
	}
	return h.played, h.failedPlan
}

// Advance runs up to n ticks, and stops where the match ends.
//
// The engine's match spends the ticks that its advance grants. A spent advance
// is answered only when another tick is needed, so the engine can ask for
// nothing in the middle of a script, however many ticks it wants and how soon.
func (m *Match) Advance(ctx context.Context, n int) error {
	h := m.host
	for ; n > 0 && !m.Over(); n-- {
		h.attend()
		if !m.owned {
			if err := h.serveUntil(ctx, func() bool { return m.disposed || m.Over() || h.held != nil && h.held.credits > 0 }); err != nil || m.Over() {
				return err
			}
		}
		if err := cmp.Or(ctx.Err(), m.Live()); err != nil {
			return err
		}
		if !m.owned {
			h.held.credits--
		}
		if err := m.tick(); err != nil {
			return err
		}
	}
	return nil
}

// Refused is the code of a call or operation that failed on a connection that lives, and otherwise empty.
func Refused(err error) string {
	if _, explained := errors.AsType[*engines.Error](err); explained {
		return ""
	}
	return wire.CodeOf(err)
}

// Explain gives an error from the wire one of brewrun's codes.
func Explain(err error) error {
	switch Refused(err) {
	case "":
		return err
	case wire.TooLarge:
		return engines.Errorf(engines.CodeLimit, "%w", err)
	case wire.BadResult, wire.Internal:
		return engines.Errorf(engines.CodeProtocol, "the game does not keep to its manifest: %w", err)
	}
	return engines.Errorf(engines.CodeGameError, "%w", err)
}
