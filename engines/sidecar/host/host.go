// Package host takes the sidecar's place towards one engine.
//
// One goroutine owns the connection, and runs the engine's requests and the
// jobs given to Do strictly in turn. Unless it says otherwise, a method of a
// Host or a Match may only be used within such a job.
package host

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/journal"
	"github.com/brewrun/brewrun/engines/sidecar/manifest"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// The protocol's time limits. The least patient engine waits 30 s for a result.
const (
	DefaultCallTimeout  = 5 * time.Second
	DefaultHelloTimeout = 10 * time.Second
	DefaultKeepAlive    = 10 * time.Second
)

// Options configure a Host. A zero duration is the default.
type Options struct {
	CallTimeout, HelloTimeout time.Duration
	// KeepAlive is the longest that a request is held.
	KeepAlive time.Duration
	// Conceal is told of each seat token before the engine is.
	Conceal func(token string)
	// Plan puts the engine's first match under a script. Other matches run as the engine asks.
	Plan *Plan
}

// Host is one connection to an engine.
type Host struct {
	// Manifest is set once the engine has said hello, and never changes.
	Manifest *manifest.Manifest
	hooks    []string

	options Options
	conn    net.Conn
	jobs    chan func()
	inbox
	watchdog

	closing sync.Once
	dead    chan struct{}
	cause   *engines.Error
	running sync.WaitGroup

	calls, sessions, bots int
	// matches are those that the engine created.
	matches   map[string]*Match
	played    *Match
	held      *hold
	keepAlive *time.Timer
	// failedPlan says why the plan does not fit the engine's match.
	failedPlan error
	journal    journal.Journal
	parked     []*Snapshot
}

// Serve hosts the engine at the other end until Close.
func Serve(conn net.Conn, options Options) *Host {
	options.CallTimeout = cmp.Or(options.CallTimeout, DefaultCallTimeout)
	options.HelloTimeout = cmp.Or(options.HelloTimeout, DefaultHelloTimeout)
	options.KeepAlive = cmp.Or(options.KeepAlive, DefaultKeepAlive)
	h := &Host{
		options: options, conn: conn, jobs: make(chan func()), dead: make(chan struct{}), matches: map[string]*Match{},
		inbox: inbox{lines: wire.NewReader(conn), arrivals: make(chan arrival, 1)}, keepAlive: time.NewTimer(time.Hour),
	}
	h.running.Go(h.watch)
	h.running.Go(h.run)
	return h
}

func (h *Host) run() {
	defer func() {
		if cause := recover(); cause != nil {
			failure := engines.Errorf(engines.CodeInternal, "brewrun failed: %s", fmt.Sprint(cause)).WithHint("This is a bug in brewrun.")
			failure.Detail = string(debug.Stack())
			h.end(failure, nil)
		}
	}()
	for h.greet(); h.Err() == nil; {
		if h.takeWaiting() {
			continue
		}
		select {
		case job := <-h.jobs:
			job()
		case next := <-h.listen():
			h.receive(next)
		case <-h.keepAlive.C:
			h.Release()
		case <-h.dead:
		}
	}
}

// Do runs a job in its turn, from any goroutine. If ctx ends first, the job
// still finishes its tick before anything else runs, so no match is left half-moved.
func Do[T any](ctx context.Context, h *Host, job func() (T, error)) (none T, _ error) {
	var value T
	var err error
	done := make(chan struct{})
	select {
	case h.jobs <- func() {
		if err = ctx.Err(); err == nil {
			value, err = job()
		}
		close(done)
	}:
		select {
		case <-done:
			return value, err
		case <-ctx.Done():
		case <-h.dead:
		}
	case <-ctx.Done():
	case <-h.dead:
	}
	return none, cmp.Or(h.Err(), ctx.Err())
}

// Run is Do for a job with no value.
func (h *Host) Run(ctx context.Context, job func() error) error {
	_, err := Do(ctx, h, func() (any, error) { return nil, job() })
	return err
}

// Err says why the connection has ended, or is nil. Any goroutine may ask.
func (h *Host) Err() error {
	select {
	case <-h.dead:
		return h.cause
	default:
		return nil
	}
}

const farewellTimeout = time.Second

// end keeps the first cause, which is known before the engine can react to being told.
func (h *Host) end(cause *engines.Error, tell *wire.Error) {
	h.closing.Do(func() {
		h.cause = cause
		close(h.dead)
		if tell != nil {
			_ = h.conn.SetWriteDeadline(time.Now().Add(farewellTimeout))
			_, _ = h.conn.Write(append(wire.JSON(wire.Fatal(tell)), '\n'))
		}
		_ = h.conn.Close()
	})
}

func (h *Host) violated(rule *wire.Error) {
	h.end(engines.Errorf(engines.CodeViolation, "the game broke the protocol: %w", rule).WithHint("`brewrun conform sidecar` checks an engine rule by rule."), rule)
}

// Close tells the engine how the played match ended, answers what is held and
// hangs up. It is called from outside any job.
func (h *Host) Close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, farewellTimeout+h.options.CallTimeout)
	defer cancel()
	_ = h.Run(ctx, func() error {
		if h.played != nil {
			h.played.announce()
		}
		h.Release()
		return nil
	})
	h.end(engines.Errorf(engines.CodeDisconnected, "brewrun closed the connection"), nil)
	h.running.Wait()
}

// blame records something that went wrong where no step was asking.
func (h *Host) blame(err error) { h.journal.Fail(err.Error(), "") }

// Faults returns what is new since the last call.
func (h *Host) Faults() []engines.Fault { return h.journal.Take() }
