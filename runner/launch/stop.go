package launch

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/brewrun/brewrun/engines"
)

const (
	// DefaultGrace is how long a game has to exit before it is killed.
	DefaultGrace = 3 * time.Second
	// appearTimeout is how long a status hook may call a new game stopped.
	appearTimeout = 10 * time.Second
	watchInterval = 250 * time.Millisecond
)

// killTimeout is how long a killed game may take to disappear.
var killTimeout = 10 * time.Second

// watch closes exited when the game ends.
func (p *Process) watch() {
	defer close(p.exited)
	defer p.game.output.drain()
	p.exitStatus = "exit status unknown"
	if p.game.cmd != nil {
		select {
		case <-p.game.done:
		case <-p.swept:
			if !closed(p.game.done) {
				return
			}
		}
		state := p.game.cmd.ProcessState
		if !state.Success() || p.gone(p.stopping) {
			p.exitStatus = state.String()
			return
		}
		p.exitStatus = "exit status unknown (its launcher exited with status 0)"
	}
	if !poll(p.stopping, watchInterval, func() bool { return p.gone(p.stopping) }) {
		<-p.swept
	}
}

// gone reports whether the game has certainly ended. A status hook can vouch for
// a game that runs outside the tree, such as in a container.
func (p *Process) gone(ctx context.Context) bool {
	if !p.game.gone() {
		return false
	}
	if !hasHook(p.spec, engines.HookStatus) {
		return true
	}
	switch status(ctx, p.spec) {
	case running:
		p.appeared.Store(true)
	case stopped:
		return p.appeared.Load() || p.stopping.Err() != nil || time.Since(p.started) > appearTimeout
	}
	return false
}

// Stop asks the game to exit, kills what is left after the grace period, and runs
// the after_exit hook. If ctx ends, only the politeness is cut short. Every call
// returns the first one's result.
func (p *Process) Stop(ctx context.Context) error {
	defer context.AfterFunc(ctx, p.hurry)()
	p.stopOnce.Do(func() {
		p.beginStop()
		err := errors.Join(p.ask(), p.force())
		close(p.swept)
		<-p.exited
		if err = errors.Join(err, p.cleanUp()); err != nil {
			p.stopErr = engines.AsError(err, engines.CodeLaunch)
		}
	})
	return p.stopErr
}

// Kill is Stop with no grace. It also hurries a Stop that is under way.
func (p *Process) Kill(ctx context.Context) error {
	p.hurry()
	return p.Stop(ctx)
}

func (p *Process) ask() (err error) {
	if p.patient.Err() != nil {
		return nil
	}
	useHook := hasHook(p.spec, engines.HookStop)
	if useHook {
		if err = runHook(p.patient, p.spec, engines.HookStop); p.patient.Err() != nil {
			return nil
		}
	}
	if !useHook || err != nil {
		p.game.tree.ask()
	}
	ctx, cancel := context.WithTimeout(p.patient, cmp.Or(p.spec.Grace.Std(), DefaultGrace))
	defer cancel()
	p.politelyGone = p.game.awaitRoot(ctx) && poll(ctx, 20*time.Millisecond, func() bool { return p.gone(ctx) })
	// Without a status hook, only the stop hook's success speaks for a game outside the tree.
	p.stopHookRan = useHook && err == nil
	return err
}

func (p *Process) force() error {
	var hookErr error
	if name := forcingHook(p.spec); name != "" && p.needs(name) {
		hookErr = runHook(context.Background(), p.spec, name)
	}
	if err := p.game.end(); err != nil {
		return err
	}
	if p.politelyGone || !hasHook(p.spec, engines.HookStatus) {
		return hookErr
	}
	ctx, cancel := context.WithTimeout(context.Background(), killTimeout)
	defer cancel()
	if hookErr == nil && !poll(ctx, watchInterval, func() bool { return p.gone(ctx) }) {
		return engines.Errorf(engines.CodeLaunch, "the status hook does not say that %s has stopped", p.spec.Game).
			WithHint("It must exit with status 1 once the game is gone. Check the stop and kill hooks too.")
	}
	return hookErr
}

// needs reports whether the hook that ends the game by force has anything left to do.
func (p *Process) needs(hook string) bool {
	if p.stopHookRan && hook == engines.HookStop {
		return false
	}
	return !p.politelyGone || !p.stopHookRan && !hasHook(p.spec, engines.HookStatus)
}

// cleanUp undoes whatever part of the start was done.
func (p *Process) cleanUp() (err error) {
	if p.stdio != nil {
		_ = p.stdio.Close()
	}
	if p.forget != nil {
		err = runHook(context.Background(), p.spec, engines.HookAfterExit)
		p.forget()
	}
	if p.helpers != nil {
		err = errors.Join(err, p.helpers.end())
	}
	if p.port != nil {
		p.port.release()
	}
	return err
}
