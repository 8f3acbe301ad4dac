package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
)

const teardownTimeout = time.Minute

// attempt is one try at a scenario.
type attempt struct {
	scenario       *hcl.Scenario
	body, teardown []hcl.Node
	player         *Player
	// used means that the game has been played before, so it needs its reset steps.
	used     bool
	evidence []reporters.Evidence
	ran      int
}

// PlayScenario plays a scenario on the player's game, which it starts if need be and leaves open.
// used says that the game has been played before.
func (p *Player) PlayScenario(ctx context.Context, scenario *hcl.Scenario, used bool) (reporters.Outcome, *Failure) {
	began := time.Now()
	p.Scope, p.Rules = scenario.NewScope(), scenario.Rules
	a := &attempt{scenario: scenario, player: p, used: used || p.Game.Setup.Attached()}
	a.body, a.teardown = scenario.Script()
	p.baselines = &baselines{stage: p.Game.Stage, scenario: scenario, uses: map[string]int{}}
	defer func() { p.baselines = nil }()
	failure := p.baselines.conclude(a.play(ctx))
	outcome := reporters.Outcome{Status: reporters.Passed, DurationMS: Milliseconds(time.Since(began)), Evidence: a.evidence, Properties: p.Game.Properties()}
	outcome.Updated = p.baselines.written
	switch {
	case failure != nil:
		outcome.Status, outcome.Error = StatusOf(failure.Error), failure.Reported()
	case a.ran == 0:
		outcome.Status, outcome.Reason = reporters.Skipped, "no step ran: every `when` was false"
	}
	return outcome, failure
}

func (a *attempt) play(ctx context.Context) *Failure {
	p, limit := a.player, a.scenario.Timeout.Std()
	timed, clock, stop := withBudget(ctx, limit, engines.Errorf(engines.CodeTimeout, "the scenario timed out after %s", limit).
		WithHint("If it is only long, raise the scenario's timeout."))
	defer stop()
	p.clock = clock
	if failure := a.takeFirstTurn(timed); failure != nil {
		return failureAt(a.scenario, failure)
	}
	defer p.Release()
	collect := func() { a.evidence = p.FailureEvidence(ctx) }
	if failure := a.prepare(timed); failure != nil {
		collect()
		return failure
	}
	p.Game.played = Played{}
	if a.scenario.FirstWindow != nil {
		p.Release()
	}
	body := &script{player: p, actor: p, onFailure: collect}
	failure := body.settled(timed, a.scenario, body.nodes(timed, a.body, p.Scope))
	a.ran, failure = body.ran, cmp.Or(failure, failureAt(a.scenario, p.Unproven))
	if failure != nil {
		collect = nil
	}
	later := a.tearDown(ctx, collect)
	// A crash or freeze that comes to light only now must still keep the scenario from being retried.
	if failure != nil && later != nil && later.Code.Fatal() {
		failure.Error = graver(failure.Error, asFailure(later.Error))
	}
	return cmp.Or(failure, later)
}

// takeFirstTurn holds the game as its owner, to start it. It queues no longer than the first window would.
func (a *attempt) takeFirstTurn(ctx context.Context) *engines.Error {
	p := a.player
	var terms *hcl.Lease
	if window := a.scenario.FirstWindow; window != nil {
		terms = &hcl.Lease{Wait: window.Wait}
	}
	turn, failure := p.queue(ctx, p.Game.Lease, terms)
	if failure == nil {
		p.Hold(turn, nil)
	}
	return failure
}

func (a *attempt) prepare(ctx context.Context) *Failure {
	p, declared := a.player, a.scenario.Setup.Game
	if failure := p.Start(ctx).Err; failure != nil {
		return failureAt(declared, failure)
	}
	abilities := p.Abilities()
	for step := range hcl.AllSteps(slices.Concat(a.body, a.teardown)) {
		p.Unrecorded = p.Unrecorded && !step.Def.Drives // its repros begin with the steps before it
		if refusal := step.RefusedBy(abilities); refusal != nil {
			return failureAt(step, refusal)
		}
	}
	if !a.used {
		return nil
	}
	return p.Reset(ctx)
}

// Reset plays the game's reset steps.
func (p *Player) Reset(ctx context.Context) *Failure {
	declared := p.Game.Setup.Game
	// The last scenario may have left an invariant broken; resetting is what mends that.
	p.waiveInvariants = true
	defer func() { p.waiveInvariants = false }()
	return (&script{player: p, actor: p}).inside(ctx, "reset", declared.Reset, declared.NewScope())
}

// tearDown has a deadline of its own, so it also runs after a timeout or an interrupt.
func (a *attempt) tearDown(ctx context.Context, onFailure func()) *Failure {
	p := a.player
	if broken := p.Game.Broken(); broken != nil || len(a.teardown) == 0 {
		return failureAt(a.scenario, broken)
	}
	timed, clock, stop := withBudget(context.WithoutCancel(ctx), teardownTimeout, engines.Errorf(engines.CodeTimeout, "teardown timed out after %s", teardownTimeout))
	defer stop()
	// After a failure, a broken invariant would stop the clean-up at its first step.
	p.clock, p.waiveInvariants, p.tearingDown = clock, onFailure == nil, true
	teardown := &script{player: p, actor: p, onFailure: onFailure}
	return teardown.settled(timed, a.scenario, teardown.inside(timed, "teardown", a.teardown, p.Scope))
}
