// Package lease lets campaigns, agents and shells take turns on one game.
//
// Callers wait in one first-come queue. The holder gets a Handle and wraps
// each command in Begin, so a lapsed holder never reaches the game and two
// holders never overlap.
package lease

import (
	"context"
	"slices"
	"sync"
	"time"
)

// MaxQueue is how many callers may wait for one game.
const MaxQueue = 256

// Terms says who wants the game and for how long. A zero duration is no limit.
type Terms struct {
	Holder, Role string
	// TTL ends the turn of a holder that is idle for this long.
	TTL time.Duration
	// Wait is the longest time in the queue.
	Wait time.Duration
	// Max ends the turn however busy the holder is.
	Max time.Duration
}

// Lease is the right to play one game.
type Lease struct {
	// machine is nil unless other processes take turns too.
	machine *fileQueue

	mu sync.Mutex
	// queue[0] holds the game once it has a handle, and stays until its last command ends.
	queue []*Ticket
}

// New makes a free lease. Leases with the same non-empty identity take turns
// with each other, in any of this user's processes.
func New(identity string) *Lease {
	if identity == "" {
		return &Lease{}
	}
	return &Lease{machine: newFileQueue(identity)}
}

// Acquire waits for the game. ctx bounds only the wait.
func (l *Lease) Acquire(ctx context.Context, terms Terms) (*Handle, error) {
	ticket, err := l.Join(terms)
	if err != nil {
		return nil, err
	}
	handle, err := ticket.Wait(ctx)
	if err != nil {
		ticket.Leave()
	}
	return handle, err
}

// remove takes a ticket out of the queue and lets the next one move up.
func (l *Lease) remove(ticket *Ticket) {
	l.queue = slices.DeleteFunc(l.queue, func(other *Ticket) bool { return other == ticket })
	if ticket.place != nil {
		ticket.place.leave()
	}
	l.advance()
}

// advance gives the game to the head of the queue, once other processes that asked earlier are done.
func (l *Lease) advance() {
	if len(l.queue) == 0 || l.queue[0].atHead {
		return
	}
	head := l.queue[0]
	head.atHead = true
	if head.place == nil {
		head.grant()
		return
	}
	head.grantWhenFirst()
}

// alarm calls a function under the lease's lock, unless it is stopped or set again first.
type alarm struct {
	timer *time.Timer
	due   time.Time
}

func (a *alarm) set(l *Lease, after time.Duration, ring func()) {
	a.stop()
	if after <= 0 {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(after, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if a.timer == timer {
			ring()
		}
	})
	a.timer, a.due = timer, time.Now().Add(after)
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
	*a = alarm{}
}
