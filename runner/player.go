package runner

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
)

// DefaultPatience is how long an action waits for its subject, unless it has a timeout of its own.
const DefaultPatience = 5 * time.Second

// Player is one party to a game: a scenario, an agent or the explorer. It makes one call at a time.
type Player struct {
	Game *Game
	// Trace records its steps. With nil they are checked just the same, but nothing is kept.
	Trace *Trace
	// Name is who it is in the lease's queue.
	Name  string
	Scope *hcl.Scope
	// Rules are its own, on top of the game's.
	Rules    hcl.Rules
	Patience time.Duration
	// Within lists what encloses its steps, for the report.
	Within []string
	// Unrecorded keeps its steps out of Played, for a player that undoes them or that nobody will retrace.
	Unrecorded bool
	// Findings, if set, takes its findings in place of the report. check is an assert that fails while the bug is there, or nil.
	Findings func(finding reporters.Finding, check *steps.Call)
	// Unproven fails its scenario, unless an assert passes first.
	Unproven *engines.Error

	turn *lease.Handle
	role *hcl.Lease
	// clock is stopped while it queues.
	clock *budget
	// waiveInvariants is for steps that clean up after a failure.
	waiveInvariants bool
	// tearingDown lets its steps quit the game.
	tearingDown bool
	// unsettled says that a step has run since the last settle.
	unsettled bool
	// baselines is nil outside a scenario.
	baselines *baselines
}

// NewPlayer returns a player that holds no turn, and so takes one for each step.
func (g *Game) NewPlayer(name string, trace *Trace) *Player {
	return &Player{Game: g, Trace: trace, Name: name, Scope: g.Setup.Game.NewScope(), Patience: DefaultPatience}
}

// DriverOf returns the player on whose behalf a step is running.
func DriverOf(env *steps.Env) *Player { return env.Driver.(*Player) }

// Terms is what a role asks of the lease. A nil role is the game's owner.
func Terms(holder string, role *hcl.Lease) lease.Terms {
	if role == nil {
		return lease.Terms{Holder: holder, Wait: hcl.DefaultMax}
	}
	return lease.Terms{Holder: holder, Role: role.Name, TTL: role.TTL.Std(), Wait: role.Wait.Std(), Max: role.Max.Std()}
}

// Take queues for the game and holds it until Release.
func (p *Player) Take(ctx context.Context, role *hcl.Lease) *engines.Error {
	turn, failure := p.queue(ctx, p.Game.Lease, role)
	if failure == nil {
		p.Hold(turn, role)
	}
	return failure
}

// Hold makes the player act under a turn that was acquired elsewhere.
func (p *Player) Hold(turn *lease.Handle, role *hcl.Lease) { p.turn, p.role = turn, role }

// Turn returns what the player holds, if anything, and its role.
func (p *Player) Turn() (*lease.Handle, *hcl.Lease) { return p.turn, p.role }

// Release gives up the turn, if it holds one.
func (p *Player) Release() {
	if p.turn != nil {
		p.turn.Release()
	}
	p.Hold(nil, nil)
}

func (p *Player) queue(ctx context.Context, wanted *lease.Lease, role *hcl.Lease) (*lease.Handle, *engines.Error) {
	defer p.clock.pause()()
	turn, err := wanted.Acquire(ctx, Terms(p.Name, role))
	return turn, leaseFailure(ctx, err)
}

func leaseFailure(ctx context.Context, err error) *engines.Error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return Interruption(ctx)
	}
	return engines.AsError(err, engines.CodeLease)
}

// exclusively runs work as one command under the lease.
func (p *Player) exclusively(ctx context.Context, work func() *engines.Error) *engines.Error {
	turn := p.turn
	if turn == nil {
		var failure *engines.Error
		if turn, failure = p.queue(ctx, p.Game.Lease, nil); failure != nil {
			return failure
		}
		defer turn.Release()
	}
	end, err := turn.Begin(ctx)
	if err != nil {
		return leaseFailure(ctx, err)
	}
	defer end()
	return work()
}

// onGame is exclusively for work that needs the game to be running.
func (p *Player) onGame(ctx context.Context, work func() *engines.Error) *engines.Error {
	return p.exclusively(ctx, func() *engines.Error {
		switch broken := p.Game.Broken(); {
		case ctx.Err() != nil:
			return Interruption(ctx)
		case broken != nil:
			return engines.AsError(broken, broken.Code)
		case p.Game.session == nil:
			return engines.Errorf(engines.CodeUnreachable, "the game has not been started")
		}
		return work()
	})
}

// Abilities is the started game as steps see it, bindings included.
func (p *Player) Abilities() steps.Game {
	return steps.Game{Engine: p.Game.Setup.Game.Engine, Session: p.Game.session, Bindings: p.bindings()}
}

// Memory is what steps remember of the game, such as its saves.
func (p *Player) Memory() *steps.Memory { return &p.Game.memory }

func (p *Player) env(scope *hcl.Scope, record *Outcome) *steps.Env {
	return &steps.Env{
		Game: p.Abilities(), Memory: p.Memory(), Values: scope.Values, Patience: p.Patience,
		Recorder: recorder{p.Trace, record}, Baselines: p.baselines.forStep(p.Trace, record), Driver: p,
	}
}

func (p *Player) stepLimit() time.Duration { return p.Game.Setup.Game.StepTimeout.Std() }

func (p *Player) rules() hcl.Rules { return p.Game.Setup.Game.With(p.Rules) }
