package runner

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps"
)

// partingTimeout is short, since a client that has hung up soon kills its server.
const partingTimeout = 2 * time.Second

// FaultSinceLastStep returns what went wrong while nobody was playing, even if ctx has ended. The caller has the game to itself.
// Only a patient caller waits for a game that takes longer than partingTimeout to settle.
func (g *Game) FaultSinceLastStep(ctx context.Context, patient bool) *engines.Error {
	if g.session == nil {
		return nil
	}
	p, uncut := g.NewPlayer("", nil), context.WithoutCancel(ctx)
	var failure *engines.Error
	if settler, ok := g.session.(engines.Settler); ok && g.Broken() == nil {
		// The short try comes first, so that a frozen game is soon stopped.
		failure = g.within(uncut, partingTimeout, lastLook, settler.Settle)
		if patient && failure != nil && failure.Code == engines.CodeTimeout {
			failure = g.within(ctx, p.stepLimit(), lastLook, settler.Settle)
		}
	}
	ctx, cancel := context.WithTimeout(uncut, partingTimeout)
	defer cancel()
	if failure = p.aftermath(ctx, &Outcome{}, failure, checks{invariants: true}); ctx.Err() != nil && g.Broken() == nil && !g.responds(ctx) {
		g.broken = g.freeze("it did not answer after the last step")
		return g.broken
	}
	return failure
}

// hasQuit reports whether a launched game has exited, and called that a success.
func (g *Game) hasQuit() bool { return g.hasExited() && g.process.ExitStatus() == "exit status 0" }

// unlessQuit lets a teardown end the game. A step that comes after that still fails.
func (p *Player) unlessQuit(failure *engines.Error) *engines.Error {
	if p.tearingDown && failure != nil && failure.Code == engines.CodeCrashed && p.Game.hasQuit() {
		return nil
	}
	return failure
}

const lastLook = "the look after the last step"

var settleStep = &steps.Def{Spec: steps.Spec{Name: "settle"}}

// settle looks for what the last step caused after it had been answered. It is reported as a step only if it finds something.
func (p *Player) settle(ctx context.Context) *engines.Error {
	settler, ok := p.Game.session.(engines.Settler)
	if !ok || !p.unsettled {
		return nil
	}
	p.unsettled = false
	var found Outcome
	failure := p.unlessQuit(p.onGame(ctx, func() *engines.Error {
		failure := p.Game.within(ctx, p.stepLimit(), lastLook, settler.Settle)
		return p.aftermath(ctx, &found, failure, checks{invariants: !p.waiveInvariants})
	}))
	if failure != nil || len(found.Step.Notes) > 0 {
		record := p.Trace.begin(steps.Call{Def: settleStep}, nil, p.Within)
		record.Step.Notes, record.Step.Location, record.Err = found.Step.Notes, found.Step.Location, failure
		record.finish()
	}
	return failure
}
