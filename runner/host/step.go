package host

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/runner/proof"
	"github.com/brewrun/brewrun/steps"
	"github.com/brewrun/brewrun/steps/condition"
)

// An agent has just seen the game, so a subject that is missing is more often a slip than late.
const agentPatience = time.Second

func (c *call) prepareStep(def *steps.Def) (work, *engines.Error) {
	if !c.host.mayPlay(c.role, def.Name) {
		return work{}, c.forbidden(def.Name)
	}
	label := c.take("as")
	if failure := c.aim(); failure != nil {
		return work{}, failure
	}
	if seat := c.Seat; seat != "" {
		if asked := c.take("seat"); asked != "" && asked != seat || def.Drives {
			return work{}, engines.Errorf(engines.CodeNotAllowed, "you play only the seat %q", seat)
		}
		c.given["seat"] = seat
	}
	step, err := def.Call(c.given, c.stepDecoder())
	if err != nil {
		return work{}, engines.AsError(err, engines.CodeBadArguments)
	}
	if step.Label = label; c.role != nil && !c.role.Allow.Permits(step) {
		return work{}, c.forbidden(step.Summary())
	}
	if refusal := c.mayRead(step); refusal != nil {
		return work{}, refusal
	}
	if refusal := c.declared.Prototype().RefusesStep(def); refusal != nil {
		return work{}, refusal
	}
	return work{ordered: true, run: func(ctx context.Context) Reply {
		return c.withTurn(ctx, func(turn *lease.Handle) Reply { return c.play(ctx, turn, step) })
	}}, nil
}

// mayRead keeps a condition from telling what the role has no step to see.
func (c *call) mayRead(step steps.Call) *engines.Error {
	for _, asked := range step.Conditions() {
		for root, needed := range map[string]string{condition.State: "dump", condition.Logs: "logs"} {
			if asked.Uses(root) && !c.host.mayPlay(c.role, needed) {
				return c.forbidden(needed + ", so its conditions cannot read " + root)
			}
		}
	}
	return nil
}

// sit returns the agent's stake in a copy, with its player acting under the turn.
func (c *call) sit(played *gameCopy, turn *lease.Handle) *stake {
	c.mu.Lock()
	defer c.mu.Unlock()
	held := c.stakeIn(c.table)
	if held.player == nil || held.player.Game != played.game {
		held.player, held.seen = played.game.NewPlayer(c.Name, played.trace), -1
		held.player.Patience = agentPatience
		if c.host.options.Shared || c.Seat != "" {
			held.player.Within = []string{c.Name}
		}
	}
	held.player.Hold(turn, c.role)
	return held
}

// start starts a new copy. A game that came up with an error is left running.
func (c *call) start(ctx context.Context, turn *lease.Handle, setup *hcl.Setup) runner.Outcome {
	played, failure := c.table.open(setup)
	if failure != nil {
		return runner.Outcome{Err: failure}
	}
	c.progress("starting " + c.table.name)
	player := c.sit(played, turn).player
	outcome := player.Start(ctx)
	c.keep(ctx, player, nil, outcome)
	if outcome.Err != nil && (outcome.Err.Code.Inconclusive() || played.broken) {
		played.failure = outcome.Err
		_ = c.table.retire(ctx, true)
	}
	return outcome
}

// ensureStarted starts the game as the campaign has it, unless it is running.
func (c *call) ensureStarted(ctx context.Context, turn *lease.Handle) *engines.Error {
	if c.table.running() != nil {
		return nil
	}
	setup, failure := c.host.setup(c.declared, "", nil)
	if failure != nil {
		return failure
	}
	return c.start(ctx, turn, setup).Err
}

func (c *call) play(ctx context.Context, turn *lease.Handle, step steps.Call) Reply {
	if failure := c.ensureStarted(ctx, turn); failure != nil {
		return c.stepFailed(failure)
	}
	played := c.table.running()
	held := c.sit(played, turn)
	if missed := int(played.actions.Load()) - held.seen; held.seen >= 0 && missed > 0 && c.Connected && c.Seat == "" && step.Def.Class != steps.Read {
		held.seen = -1
		return Failed(engines.Errorf(engines.CodeLease, "others have played %s since your last turn, so this step was not run", reporters.Count(missed, "action")).
			WithHint("It is your turn again. Observe first."))
	}
	if _, asked := step.Given["since_last"]; asked && played.last != c.Agent {
		// What was last returned went to someone else.
		delete(step.Given, "since_last")
		step, _ = step.Def.Call(step.Given, c.decoder())
	}
	c.progress(step.Summary())
	c.host.listeners.Store(played.trace.Scenario, c.progress)
	defer c.host.listeners.Delete(played.trace.Scenario)
	var claim *proof.Claim
	if step.Def == runner.FindingStep && !c.host.lent {
		held.player.Findings = func(finding reporters.Finding, check *steps.Call) { claim = played.route.File(finding, check) }
	}
	if step.Def.Drives || step.Def == runner.FindingStep {
		defer KeepAlive(turn)()
	}
	before := played.journal.viewOf(c.Agent)
	outcome := held.player.Do(ctx, step)
	c.keep(ctx, held.player, &step, outcome)
	held.seen = int(played.actions.Load())
	if claim != nil {
		c.prove(ctx, held.player, claim)
	}
	return c.describe(step, outcome, before)
}

// prove reports a finding at once, since a client that hangs up leaves no time for a replay.
func (c *call) prove(ctx context.Context, player *runner.Player, claim *proof.Claim) {
	c.progress("replaying the finding")
	switch err := (proof.Prover{Player: player}).Report(ctx, claim); {
	case err != nil:
		c.note("Its repro was not kept: %v.", err)
	case claim.Fails && c.Seat == "":
		c.note("Its repro is %s: %s", claim.Replay, c.host.inOutput(claim.Repro))
	}
}

// KeepAlive renews a turn while its step plays elsewhere.
func KeepAlive(turn *lease.Handle) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		for beat := time.Tick(turn.Terms().TTL / 3); ; {
			select {
			case <-beat:
				_ = turn.Heartbeat()
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}

// keep puts what became of a step, or of the start, into the journal and the verdict.
func (c *call) keep(ctx context.Context, player *runner.Player, step *steps.Call, outcome runner.Outcome) {
	t := c.table
	played := t.running()
	var evidence []reporters.Evidence
	first := played.failure == nil && spoils(outcome.Err) || proof.IsFault(outcome.Err) && !proof.IsFault(played.failure)
	if first && !c.host.lent {
		evidence = player.FailureEvidence(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if first {
		played.failure, played.evidence = outcome.Err, evidence
	}
	played.broken = played.broken || outcome.Err != nil && outcome.Err.Code.Fatal()
	if step == nil {
		played.journal.start = outcome.Step.Location
		return
	}
	if played.last = c.Agent; step.Def.Class != steps.Read {
		played.actions.Add(1)
	}
	played.journal.add(c.Agent, *step, outcome)
}
