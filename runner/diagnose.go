package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const (
	pingTimeout = 3 * time.Second
	// A dying game's socket closes a moment before its exit is known.
	exitPatience = 2 * time.Second
)

// within runs work under a time limit and names what went wrong: the game's own
// answer, a crash, a freeze, slowness or an interrupt. what is the subject of "timed out".
func (g *Game) within(ctx context.Context, limit time.Duration, what string, work func(ctx context.Context) error) *engines.Error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(g.exited, cancel)()
	err := recovered(func() error { return work(limited) })
	if err == nil {
		return nil
	}
	failure := engines.AsError(err, engines.CodeInternal)
	cutShort := errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
	switch {
	case g.hungUpOn(failure.Code):
		failure.Detail = cmp.Or(failure.Detail, g.logTail())
	case g.died(failure.Code):
		failure = g.crash()
	case ctx.Err() != nil:
		// A scenario may run out of time before its step does, and a freeze must not be retried as slowness.
		if failure = Interruption(ctx); failure.Code == engines.CodeTimeout && !g.responds(ctx) {
			failure = g.freeze(failure.Message)
		}
	case limited.Err() == nil || failure.Code.Fatal():
	case !g.responds(ctx):
		failure = g.freeze(fmt.Sprintf("%s did not finish in %s", what, limit))
	case cutShort:
		failure = engines.Errorf(engines.CodeTimeout, "%s timed out after %s", what, limit).
			WithHint("If the game is only slow, raise the step's timeout or the game's step_timeout.")
	}
	if failure.Code.Fatal() {
		g.broken = engines.AsError(failure, failure.Code)
	}
	return failure
}

// Interruption says why a context ended: a time limit that brewrun set, or else the user.
func Interruption(ctx context.Context) *engines.Error {
	if cause, ok := errors.AsType[*engines.Error](context.Cause(ctx)); ok {
		return engines.AsError(cause, cause.Code)
	}
	return engines.Errorf(engines.CodeInterrupted, "interrupted")
}

// hungUpOn reports whether the engine ended the connection for this reason, which then explains the game's exit.
func (g *Game) hungUpOn(code engines.Code) bool {
	refusedToOpen := g.session == nil && (code.Misuse() || code == engines.CodeGameError || code == engines.CodeProtocol)
	return refusedToOpen || code == engines.CodeViolation || code == engines.CodeFrozen
}

func (g *Game) died(code engines.Code) bool {
	if g.process != nil && slices.Contains([]engines.Code{engines.CodeDisconnected, engines.CodeUnreachable, engines.CodeCrashed}, code) {
		select {
		case <-g.process.Exited():
		case <-time.After(exitPatience):
		}
	}
	return g.hasExited()
}

func (g *Game) crash() *engines.Error {
	crash := engines.Errorf(engines.CodeCrashed, "the game crashed (%s)", g.process.ExitStatus())
	if g.session == nil {
		crash = engines.Errorf(engines.CodeLaunch, "the game %q exited while starting (%s)", g.Setup.Game.Name, g.process.ExitStatus())
	}
	crash.Detail, crash.Location = g.logTail(), g.location
	return crash
}

func (g *Game) freeze(symptom string) *engines.Error {
	freeze := engines.Errorf(engines.CodeFrozen, "the game is frozen: %s, and the game no longer responds", symptom)
	freeze.Detail = g.logTail()
	return freeze
}

const tailLines = 40

func (g *Game) logTail() string {
	if g.process == nil {
		return ""
	}
	lines := strings.Split(strings.TrimRight(g.process.LogTail(), "\r\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

func (g *Game) responds(ctx context.Context) bool {
	pinger, ok := g.session.(engines.Pinger)
	if !ok {
		return true
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pingTimeout)
	defer cancel()
	return recovered(func() error { return pinger.Ping(ctx) }) == nil
}

// recovered turns a panic into an error, so that games are still stopped and reports written.
func recovered(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure := engines.Errorf(engines.CodeInternal, "brewrun failed: %s", fmt.Sprint(cause)).WithHint("This is a bug in brewrun.")
			failure.Detail = string(debug.Stack())
			err = failure
		}
	}()
	return work()
}
