package runner

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

var startStep = &steps.Def{Spec: steps.Spec{Name: "start"}}

// Start launches or attaches to the game unless it is running, and waits until
// it is ready. It is reported as a step, and errors at boot fail it.
func (p *Player) Start(ctx context.Context) Outcome {
	game := p.Game
	record := p.Trace.begin(steps.Call{Def: startStep, Label: game.Setup.Game.Name}, &game.Setup.Game.Source, nil)
	record.Step.Name = ""
	record.Err = p.exclusively(ctx, func() *engines.Error {
		if broken := game.Broken(); broken != nil {
			return engines.AsError(broken, broken.Code)
		}
		if game.session == nil {
			if failure := p.boot(ctx); failure != nil {
				game.broken = engines.AsError(failure, failure.Code)
				return failure
			}
		}
		failure := p.bestEffort(ctx, func(ctx context.Context) (err error) {
			record.Result, err = p.env(p.Scope, &record.Outcome).After(ctx, nil)
			return err
		})
		return p.aftermath(ctx, &record.Outcome, failure, checks{changes: true})
	})
	return record.finish()
}

func (p *Player) boot(ctx context.Context) *engines.Error {
	game, declared := p.Game, p.Game.Setup.Game
	if failure := game.refuseSecondCopy(); failure != nil {
		return failure
	}
	if identity := game.Setup.Identity(); identity != "" && !game.Setup.Attached() {
		var failure *engines.Error
		if game.claim, failure = p.queue(ctx, game.Stage.leaseFor(identity), nil); failure != nil {
			return failure
		}
	}
	began := time.Now()
	failure := game.within(ctx, declared.StartTimeout.Std(), "starting the game "+steps.Quote(declared.Name), func(ctx context.Context) error {
		if err := game.open(ctx); err != nil || declared.Ready == nil || game.resident != nil {
			return err
		}
		return p.awaitReady(ctx, declared.Ready)
	})
	game.stalled = failure != nil && !game.Setup.Attached() && (failure.Code == engines.CodeTimeout || time.Since(began) >= declared.StartTimeout.Std())
	if failure != nil && failure.Code == engines.CodeTimeout && ctx.Err() == nil {
		failure.Code, failure.Detail = engines.CodeLaunch, game.logTail()
		failure.Hint = "If the game is only slow to start, raise its start_timeout."
	}
	return failure
}

// awaitReady takes a game's refusals for "not yet": a bridge often answers long before its game can.
func (p *Player) awaitReady(ctx context.Context, ready *steps.Condition) error {
	env := p.env(p.Game.Setup.Game.NewScope(), &Outcome{})
	return env.Await(ctx, steps.Wait{Wall: -1, GameTime: p.Game.Setup.Game.StartTimeout.Std()}, func() (*engines.Error, error) {
		verdict, err := env.Holds(ctx, ready)
		switch {
		case err == nil && verdict.Holds:
			return nil, nil
		case err == nil:
			return engines.Errorf(engines.CodeTimeout, "the game never became ready: %s", verdict.Explain()), nil
		case ctx.Err() != nil || engines.AsError(err, engines.CodeInternal).Code.Fatal():
			return nil, err
		}
		return engines.Errorf(engines.CodeTimeout, "the game never became ready: %v", err), nil
	})
}
