// Package launch starts games and makes sure that they end.
//
// A game runs in a tree: every process that can be shown to come from its launch.
// On Unix a watchdog ends the trees if brewrun is killed; importing this package
// is all that it needs. On Windows the system does so, through Job Objects.
package launch

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Process is a launched game.
type Process struct {
	spec    engines.LaunchSpec
	port    *reservedPort
	token   string
	started time.Time
	game    *child
	// helpers is what the before_start hook left running for the game.
	helpers *child
	stdio   io.ReadWriteCloser
	// forget tells the watchdog that the game's closing hooks have run.
	forget func()

	exited     chan struct{}
	exitStatus string
	// appeared is set once the status hook has seen the game.
	appeared atomic.Bool

	stopOnce                  sync.Once
	stopErr                   error
	politelyGone, stopHookRan bool
	// stopping ends when Stop begins, and patient when Kill does.
	stopping, patient context.Context
	beginStop, hurry  context.CancelFunc
	// swept is closed once Stop has done all it can to the game.
	swept chan struct{}
}

var _ engines.Process = (*Process)(nil)

// Start launches a game. ctx bounds only the start. The caller must Stop or Kill
// the process, even one that has exited.
func Start(ctx context.Context, spec engines.LaunchSpec, options engines.LaunchOptions) (*Process, error) {
	p := &Process{spec: spec, token: newToken(), exited: make(chan struct{}), swept: make(chan struct{})}
	p.stopping, p.beginStop = context.WithCancel(context.Background())
	p.patient, p.hurry = context.WithCancel(context.Background())
	if err := p.start(ctx, options); err != nil {
		failure := engines.AsError(err, engines.CodeLaunch)
		if errors.Is(ctx.Err(), context.Canceled) {
			failure.Code = engines.CodeInterrupted
		}
		if p.game != nil {
			_ = p.game.end()
		}
		_ = p.cleanUp()
		return nil, failure
	}
	go p.watch()
	return p, nil
}

func (p *Process) start(ctx context.Context, options engines.LaunchOptions) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := checkDelivery(p.spec, options); err != nil {
		return err
	}
	if p.port, err = reservePort(); err != nil {
		return err
	}
	if opensURL(p.spec) {
		return p.startByURL(ctx, options.Env)
	}
	if err := p.beforeStart(ctx); err != nil {
		return err
	}
	command := p.spec.Command
	if p.spec.Store == engines.StoreSteam {
		if command, err = steamCommand(ctx, p.spec); err != nil {
			return err
		}
	}
	return p.startCommand(gameCommand(p.spec, command, options.Env, p.Port(), p.token), options.Stdio)
}

// beforeStart runs the opening hook. From then on the closing hooks are owed.
func (p *Process) beforeStart(ctx context.Context) (err error) {
	if p.helpers, err = runHookAndKeep(ctx, p.spec, engines.HookBeforeStart); err != nil {
		return err
	}
	p.started = time.Now()
	p.forget, err = guardHooks(p.spec)
	return err
}

func (p *Process) startCommand(command engines.Command, stdio bool) error {
	cmd, err := prepare(command)
	if err != nil {
		return err
	}
	if stdio {
		pipes, err := connectStdio(cmd)
		if err != nil {
			return err
		}
		defer pipes.closeChildEnds()
		p.stdio = pipes
	}
	p.game, err = spawn(cmd)
	return err
}

// Port is the loopback port kept for the game.
func (p *Process) Port() int { return p.port.number }

// Token is this launch's secret.
func (p *Process) Token() string { return p.token }

// Stdio is nil unless the launch asked for it.
func (p *Process) Stdio() io.ReadWriteCloser { return p.stdio }

// Exited is closed when the game has ended. A wrapper that exits with status 0
// and leaves the game running does not count.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// ExitStatus says how the game ended, and is empty until then.
func (p *Process) ExitStatus() string {
	if !closed(p.exited) {
		return ""
	}
	return p.exitStatus
}

// LogTail is the end of what the game printed, with the token masked.
func (p *Process) LogTail() string { return p.game.output.text(p.token) }

// PrintedToken reports whether the output that is kept holds the token, which LogTail hides.
func (p *Process) PrintedToken() bool {
	output := p.game.output
	output.mu.Lock()
	defer output.mu.Unlock()
	return bytes.Contains(output.data, []byte(p.token))
}

// PIDs lists the game's running processes.
func (p *Process) PIDs() []int { return p.game.tree.members() }

func newToken() string {
	token := make([]byte, 32)
	_, _ = rand.Read(token)
	return hex.EncodeToString(token)
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// poll waits for something that the system sends no event for. It asks often at
// first, since most waits are short.
func poll(ctx context.Context, slowest time.Duration, done func() bool) bool {
	for pause := time.Millisecond; !done(); pause = min(2*pause, slowest) {
		if engines.Sleep(ctx, pause) != nil {
			return false
		}
	}
	return true
}
