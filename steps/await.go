package steps

import (
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const (
	firstPoll = 5 * time.Millisecond
	lastPoll  = 100 * time.Millisecond
)

// Probe looks once. unmet says what is still missing; err ends the wait.
type Probe func() (unmet *engines.Error, err error)

// Wait bounds an Await, besides its context.
type Wait struct {
	// Wall is the longest wall time; negative is no bound, and zero looks once.
	Wall time.Duration
	// GameTime is how far a clock that brewrun owns may be run.
	GameTime time.Duration
}

// Game time that an action, and a wait step, will skip to find its subject.
const (
	actionGameTime = 2 * time.Minute
	waitGameTime   = time.Hour
)

// ForSubject is the wait of an action for the thing that it acts on.
func (e *Env) ForSubject() Wait {
	if Has[engines.Ticker](e.Session) {
		return Wait{}
	}
	return Wait{Wall: e.Patience, GameTime: actionGameTime}
}

// Await probes until nothing is unmet, and otherwise returns what was unmet last.
func (e *Env) Await(ctx context.Context, wait Wait, probe Probe) error {
	var last *engines.Error
	var skipped, waited time.Duration
	pause := firstPoll
	for {
		changed := e.changed()
		unmet, err := probe()
		switch {
		case err != nil:
			return unmetOr(ctx, last, err)
		case unmet == nil:
			return nil
		}
		last = unmet
		if wait.GameTime > 0 {
			if skipped >= wait.GameTime {
				return last
			}
			elapsed, moved, err := e.skip(ctx)
			if err != nil {
				return unmetOr(ctx, last, err)
			}
			// Even a timer that re-arms with no delay must use up the budget.
			if skipped += elapsed; moved {
				skipped += time.Millisecond
				continue
			}
			if Has[engines.Ticker](e.Session) {
				last.Hint = "The game ended first."
				return last
			}
		}
		began := time.Now()
		if wait.Wall >= 0 && waited >= wait.Wall || !sleep(ctx, pause, changed) {
			return last
		}
		waited += time.Since(began)
		pause = min(2*pause, lastPoll)
	}
}

// A look that the deadline cut short says less than the one before it.
func unmetOr(ctx context.Context, last *engines.Error, err error) error {
	if last != nil && ctx.Err() != nil {
		return last
	}
	return err
}

func (e *Env) skip(ctx context.Context) (time.Duration, bool, error) {
	skipper, ok := e.Session.(engines.Skipper)
	if !ok {
		return 0, false, nil
	}
	elapsed, more, err := skipper.Skip(ctx)
	if errors.Is(err, engines.ErrRealTime) {
		return 0, false, nil
	}
	return elapsed, more || elapsed > 0, err
}

func (e *Env) changed() <-chan struct{} {
	if watcher, ok := e.Session.(engines.Watcher); ok {
		return watcher.Changed()
	}
	return nil
}

// sleep reports false if the context ended.
func sleep(ctx context.Context, duration time.Duration, wake <-chan struct{}) bool {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-wake:
	case <-timer.C:
	}
	return true
}
