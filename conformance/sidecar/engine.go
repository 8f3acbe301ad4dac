package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sidecar/host"
	"github.com/brewrun/brewrun/engines/sidecar/wire"
)

// Engine is the one being graded.
type Engine struct {
	Options
	target conformance.Target
	// kept is the connection that checks share while it lasts.
	kept *link
	// stillborn is set once a MUST has failed because the engine cannot begin a match.
	stillborn bool
	// level is that of the check being run.
	level conformance.Level
}

// Close ends the shared connection.
func (e *Engine) Close() error {
	if e.kept != nil {
		e.kept.close()
		e.kept = nil
	}
	return nil
}

// connect starts a copy of the engine, or waits for one, and gives it no host yet.
func (e *Engine) connect(ctx context.Context) (*link, error) {
	// A game may allow only one copy of itself, and one that is started by hand connects only once.
	_ = e.Close()
	if e.stillborn {
		return nil, conformance.Skipf("the engine cannot begin a match")
	}
	listener, err := wire.Listen(e.target.Address)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	ctx, cancel := context.WithTimeout(ctx, e.StartTimeout)
	defer cancel()
	absent := engines.Errorf(engines.CodeUnreachable, "no engine connected to %s", listener.Address).
		WithHint("Many checks end the connection, so the engine must be started again after each. Launching it with -- COMMAND does that.")
	var process conformance.Process
	if e.target.Launch != nil {
		if process, err = e.target.Launch(ctx, listener.Env()); err != nil {
			return nil, err
		}
		absent.Hint = "It must connect to $" + wire.SocketVariable + ", or spawn `brewrun sidecar` in its sidecar's place."
		go func() {
			select {
			case <-process.Exited():
				cancel()
			case <-ctx.Done():
			}
		}()
	}
	conn, err := listener.Accept(ctx)
	if err != nil {
		if process != nil {
			absent.Detail = process.LogTail()
		}
		return nil, absent
	}
	return &link{Engine: e, tap: newTap(conn), process: process}, nil
}

// hosted connects, and holds the engine's first advance. The link's startErr says if it never came.
func (e *Engine) hosted(ctx context.Context, delay time.Duration) (*link, error) {
	l, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	l.tap.delay = delay
	go l.tap.pump()
	l.host = host.Serve(l.tap, host.Options{CallTimeout: e.CallTimeout, Conceal: e.target.Conceal, Plan: &host.Plan{Seats: []string{}}})
	l.match, l.startErr = host.Do(ctx, l.host, func() (*host.Match, error) { return l.nextAdvance(ctx) })
	return l, nil
}

func (l *link) nextAdvance(ctx context.Context) (*host.Match, error) {
	ctx, cancel := context.WithTimeout(ctx, l.StartTimeout)
	defer cancel()
	match, err := l.host.Begin(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = conformance.Failf("the engine did not ask to advance a match within %s", l.StartTimeout)
	}
	return match, err
}

func (e *Engine) sharedLink(ctx context.Context) (_ *link, err error) {
	if e.kept == nil || e.kept.startErr == nil && e.kept.host.Err() != nil || e.stillborn {
		e.kept, err = e.hosted(ctx, readyDelay)
	}
	return e.kept, err
}

// judged attaches the last frames to what a check found.
func (l *link) judged(err error) error {
	if err == nil {
		return nil
	}
	result := conformance.ResultOf(err)
	if result.Status == conformance.Skip {
		return result
	}
	result.Cause = nil // its hint is for campaigns
	return result.With(l.tap.recent()...)
}

// started fails a check whose engine began no match. Later checks are then skipped.
func (l *link) started() error {
	if l.startErr == nil {
		return nil
	}
	l.stillborn = l.level == must
	return l.judged(l.startErr)
}

// shared runs a check as a job of the host, on the shared connection.
func shared(check func(ctx context.Context, l *link) error) func(context.Context, *Engine) error {
	return func(ctx context.Context, e *Engine) error {
		l, err := e.sharedLink(ctx)
		if err != nil {
			return err
		}
		if err := l.started(); err != nil {
			return err
		}
		return l.judged(l.host.Run(ctx, func() error { return check(ctx, l) }))
	}
}

// raw runs a check that writes its own bytes, on a connection of its own with an advance held.
func raw(check func(ctx context.Context, l *link) error) func(context.Context, *Engine) error {
	return func(ctx context.Context, e *Engine) error {
		l, err := e.hosted(ctx, 0)
		if err != nil {
			return err
		}
		defer l.close()
		if err := l.started(); err != nil {
			return err
		}
		err = l.host.Run(ctx, func() error {
			_, err := l.nextAdvance(ctx)
			l.held = l.host.Held()
			l.tap.divert()
			return err
		})
		if err == nil {
			err = check(ctx, l)
		}
		return l.judged(err)
	}
}
