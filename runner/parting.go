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
func (g *Game) FaultSinceLastStep(ctx context.Context) *engines.Error {
	if g.session == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTimeout)
	defer cancel()
	var failure *engines.Error
	if settler, ok := g.session.(engines.Settler); ok && g.Broken() == nil {
		failure = g.within(ctx, partingTimeout, "the look after the last step", settler.Settle)
	}
	if failure = g.NewPlayer("", nil).aftermath(ctx, &Outcome{}, failure, checks{}); ctx.Err() != nil && g.Broken() == nil && !g.responds(ctx) {
		g.broken = g.freeze("it did not answer after the last step")
		return g.broken
	}
	return failure
}

var settleStep = &steps.Def{Spec: steps.Spec{Name: "settle"}}

// settle looks for what the last step caused after it had been answered. It is reported as a step only if it finds something.
func (p *Player) settle(ctx context.Context) *engines.Error {
	settler, ok := p.Game.session.(engines.Settler)
	if !ok || !p.unsettled {
		return nil
	}
	p.unsettled = false
	var found Outcome
	failure := p.onGame(ctx, func() *engines.Error {
		failure := p.Game.within(ctx, p.stepLimit(), "the look after the last step", settler.Settle)
		return p.aftermath(ctx, &found, failure, checks{invariants: !p.waiveInvariants})
	})
	if failure != nil || len(found.Step.Notes) > 0 {
		record := p.Trace.begin(steps.Call{Def: settleStep}, nil, p.Within)
		record.Step.Notes, record.Step.Location, record.Err = found.Step.Notes, found.Step.Location, failure
		record.finish()
	}
	return failure
}
