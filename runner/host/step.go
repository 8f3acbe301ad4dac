package host

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/runner"
	"github.com/brewrun/brewrun/runner/explore"
	"github.com/brewrun/brewrun/runner/host/prose"
	"github.com/brewrun/brewrun/runner/lease"
	"github.com/brewrun/brewrun/steps"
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
	step, err := def.Call(c.given, c.decoder())
	if err != nil {
		return work{}, engines.AsError(err, engines.CodeBadArguments)
	}
	if step.Label = label; c.role != nil && !c.role.Allow.Permits(step) {
		return work{}, c.forbidden(step.Summary())
	}
	if refusal := c.declared.Prototype().RefusesStep(def); refusal != nil {
		return work{}, refusal
	}
	return work{ordered: true, run: func(ctx context.Context) Reply {
		return c.withTurn(ctx, func(turn *lease.Handle) Reply { return c.play(ctx, turn, step) })
	}}, nil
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
	if step.Def.Drives {
		defer KeepAlive(turn)()
	}
	before := played.journal.viewOf(c.Agent)
	outcome := held.player.Do(ctx, step)
	c.keep(ctx, held.player, &step, outcome)
	held.seen = int(played.actions.Load())
	return c.describe(step, outcome, before)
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
	first := played.failure == nil && IsFault(outcome.Err)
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

func (c *call) stepFailed(failure *engines.Error) Reply {
	failure = engines.AsError(failure, failure.Code)
	switch {
	case failure.Code.Fatal() && !c.host.lent:
		failure.Hint = strings.TrimSpace(failure.Hint + " This is in the report. games_start starts the game again.")
	case failure.Code == engines.CodeInvariant && !c.seesState():
		failure.Message, failure.Detail = "one of the campaign's invariants is broken; the report has its values", ""
	}
	if !IsFault(failure) && failure.Code != engines.CodeTimeout {
		failure.Hint, _, _ = strings.Cut(failure.Hint, runner.BlockedHint) // it does not explain a slip
	}
	if c.Seat != "" {
		hideFromSeat(failure)
	}
	return Failed(failure)
}

// seesState reports whether the agent could have dumped the whole state anyway.
func (c *call) seesState() bool { return c.Seat == "" && c.host.mayPlay(c.role, "dump") }

// describe writes an outcome for a model. before is the view that the agent had.
func (c *call) describe(step steps.Call, outcome runner.Outcome, before *engines.View) Reply {
	told := outcome.Step
	if !c.seesState() {
		told.Changes, told.MoreChanges = nil, 0
	}
	if c.Seat != "" || !c.host.mayPlay(c.role, "logs") {
		told.Logs = nil
	}
	if c.Seat != "" {
		// The output folder has every seat's steps.
		told.Notes, told.Evidence = nil, nil
	}
	told.Evidence = slices.Clone(told.Evidence)
	for i, file := range told.Evidence {
		told.Evidence[i].Path = filepath.ToSlash(filepath.Join(c.host.stage.Output.Dir(), file.Path))
	}
	reply := Reply{Result: outcome.Result}
	if outcome.Err != nil {
		reply = c.stepFailed(outcome.Err)
		if found, ok := outcome.Result.(explore.Result); ok && found.Steps > 0 {
			reply.Result = found
			reply.Text = prose.Exploration(found, c.host.stage.Output.Dir()) + "\n" + explain(&reporters.Error{Code: reply.Error.Code, Message: reply.Error.Message, Hint: reply.Error.Hint})
		}
	} else if found, ok := outcome.Result.(explore.Result); ok {
		reply.Text = prose.Exploration(found, c.host.stage.Output.Dir())
	} else {
		reply.Text = prose.Result(step, told, outcome.Result, before)
	}
	reply.Text += "\n" + prose.Aftermath(told)
	for _, shown := range prose.Pictures(outcome.Attachments) {
		if data, mime, err := prose.Fit(shown); err == nil {
			reply.Images = append(reply.Images, Image{MIME: mime, Data: data})
		} else {
			c.note("The image cannot be shown: %v.", err)
		}
	}
	return reply
}
