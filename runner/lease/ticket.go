package lease

import (
	"context"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Patience is how long a ticket keeps its place while nobody waits on it.
const Patience = 30 * time.Second

// Ticket is a place in the queue, for a caller that has to wait in several short calls.
type Ticket struct {
	lease  *Lease
	terms  Terms
	joined time.Time
	place  *place
	// decided is closed once there is a handle or an error.
	decided chan struct{}

	// The lease's lock guards the rest.
	handle                    *Handle
	err                       error
	atHead, collected         bool
	waiters                   int
	overdue, abandoned, retry alarm
}

// Join takes a place in the queue without waiting. Follow it with Wait or Leave.
func (l *Lease) Join(terms Terms) (*Ticket, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) > MaxQueue {
		return nil, engines.Errorf(engines.CodeLease, "%d callers are already waiting for the game", MaxQueue).
			WithHint("Try again later, or run more copies of the game.")
	}
	t := &Ticket{lease: l, terms: terms, joined: time.Now(), decided: make(chan struct{})}
	if l.machine != nil {
		var err error
		if t.place, err = l.machine.join(t.entry()); err != nil {
			return nil, unshareable(err)
		}
	}
	l.queue = append(l.queue, t)
	t.overdue.set(l, terms.Wait, t.giveUp)
	t.awaitCaller()
	l.advance()
	return t, nil
}

// Wait blocks until it is this ticket's turn. If ctx ends first, the error wraps
// ctx.Err() and the place is kept for Patience. After any other error it is gone.
func (t *Ticket) Wait(ctx context.Context) (*Handle, error) {
	l := t.lease
	l.mu.Lock()
	t.waiters++
	t.abandoned.stop()
	l.mu.Unlock()

	select {
	case <-t.decided:
	case <-ctx.Done():
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	t.waiters--
	switch {
	case t.err != nil:
		return nil, t.err
	case t.handle == nil:
		if t.waiters == 0 {
			t.awaitCaller()
		}
		return nil, engines.Errorf(engines.CodeInterrupted, "stopped waiting for the game%s: %w", l.heldBy(), ctx.Err())
	case t.handle.err != nil:
		return nil, t.handle.err
	case !t.collected:
		t.collected = true
		t.handle.startClocks()
	}
	return t.handle, nil
}

// Position is how many callers are ahead, the holder included; -1 once the place is gone.
func (t *Ticket) Position() int {
	l := t.lease
	l.mu.Lock()
	defer l.mu.Unlock()
	position := slices.Index(l.queue, t)
	if position < 0 || t.place == nil {
		return position
	}
	return max(position, slices.IndexFunc(l.machine.entries(), func(e placedEntry) bool { return e.name == t.place.name }))
}

// Leave gives up the place, or the game if its turn has come.
func (t *Ticket) Leave() {
	t.lease.mu.Lock()
	defer t.lease.mu.Unlock()
	t.drop(engines.Errorf(engines.CodeLease, "%s left the queue for the game", t.terms.Holder))
}

func (t *Ticket) awaitCaller() {
	t.abandoned.set(t.lease, Patience, func() { t.drop(lostPlace()) })
}

func (t *Ticket) giveUp() {
	t.drop(engines.Errorf(engines.CodeLease, "waited %s for the game%s", t.terms.Wait, t.lease.heldBy()).
		WithHint("Raise the lease's wait, or have the holder release the game."))
}

func (t *Ticket) grant() {
	t.overdue.stop()
	t.handle = newHandle(t)
	close(t.decided)
}

// grantWhenFirst polls, since waiting on a file lock cannot be cancelled.
func (t *Ticket) grantWhenFirst() {
	first, err := t.place.isFirst()
	switch {
	case err != nil:
		t.drop(unshareable(err))
	case first:
		t.grant()
	default:
		t.retry.set(t.lease, pollInterval, t.grantWhenFirst)
	}
}

func (t *Ticket) drop(reason error) {
	t.overdue.stop()
	t.abandoned.stop()
	t.retry.stop()
	switch {
	case t.handle != nil:
		t.handle.finish(reason)
	case t.err == nil:
		t.err = reason
		close(t.decided)
		t.lease.remove(t)
	}
}

func lostPlace() error {
	return engines.Errorf(engines.CodeLease, "that ticket is not in the game's queue").
		WithHint("A ticket lapses when its wait is over, or after %s without a poll. Acquire the lease again.", Patience)
}

func unshareable(err error) error {
	return engines.Errorf(engines.CodeLease, "cannot take turns with other brewrun processes: %w", err).
		WithHint("Set %s to a folder that you can write to.", stateVariable)
}
