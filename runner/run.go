package runner

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/reporters"
)

// Policy is how a run treats failures.
type Policy struct {
	// Retries is for scenarios that do not set their own.
	Retries  int
	FailFast bool
}

// Begin opens the run's event stream, and returns the function that ends it.
// Errors given to that are what kept the run from giving a verdict.
func (s *Stage) Begin(name string, planned []Planned) (end func(errs ...reporters.Error)) {
	began := time.Now()
	start := &reporters.Start{Name: name, Brewrun: s.Version, Platform: runtime.GOOS + "/" + runtime.GOARCH, Scenarios: make([]reporters.Scenario, len(planned))}
	start.FailOnFlaky, start.Suite = s.FailOnFlaky, s.Suite
	for i, one := range planned {
		start.Scenarios[i] = one.Scenario
	}
	s.Output.Emit(reporters.Event{Type: reporters.RunStarted, Start: start})
	return func(errs ...reporters.Error) {
		s.EmitCoverage()
		s.Output.Emit(reporters.Event{Type: reporters.RunFinished, End: &reporters.End{DurationMS: Milliseconds(time.Since(began)), Errors: errs}})
	}
}

// Run plays scenarios between Begin and its end, and returns what kept the run from giving a verdict.
func (s *Stage) Run(ctx context.Context, planned []Planned, policy Policy) (errs []reporters.Error) {
	r := &run{stage: s, policy: policy, pool: pool{stage: s}}
	schedule(planned, max(1, s.Workers), func(one Planned) { r.play(ctx, one) })
	if err := r.pool.close(ctx); err != nil {
		errs = append(errs, *ReportedError(engines.AsError(err, engines.CodeLaunch), nil))
	}
	if ctx.Err() != nil {
		errs = append(errs, *ReportedError(Interruption(ctx), nil))
	}
	return errs
}

type run struct {
	stage  *Stage
	policy Policy
	pool   pool
	failed atomic.Bool
}

func (r *run) play(ctx context.Context, planned Planned) {
	retries := r.policy.Retries
	if own := planned.Declared.Retries; own != nil {
		retries = *own
	}
	for number := 1; ; number++ {
		trace := &Trace{Output: r.stage.Output, Scenario: planned.ID, Attempt: number}
		outcome := reporters.Outcome{Status: reporters.Skipped}
		if number == 1 {
			outcome.Reason = r.reasonToSkip(ctx, planned)
		}
		if outcome.Reason == "" {
			outcome = r.attempt(ctx, planned, trace, number <= retries)
		}
		trace.Emit(reporters.Event{Type: reporters.AttemptFinished, Outcome: &outcome})
		if !outcome.Retrying {
			r.failed.CompareAndSwap(false, outcome.Error != nil)
			return
		}
	}
}

func retryable(code engines.Code) bool {
	return !code.Fatal() && !code.Misuse() && code != engines.CodeInternal
}

func (r *run) reasonToSkip(ctx context.Context, planned Planned) string {
	switch {
	case planned.Declared.Skip != "":
		return planned.Declared.Skip
	case ctx.Err() != nil:
		return "the run was interrupted"
	case r.policy.FailFast && r.failed.Load():
		return "an earlier scenario failed (--fail-fast)"
	}
	return ""
}

func (r *run) attempt(ctx context.Context, planned Planned, trace *Trace, mayRetry bool) reporters.Outcome {
	trace.Emit(reporters.Event{Type: reporters.AttemptStarted})
	game, used := r.pool.take(ctx, planned.Declared.Setup)
	player := game.NewPlayer(planned.Title(), trace)
	player.Unrecorded = game.Stage == r.stage // agents play on after it only on a borrowed game
	outcome, failure := player.PlayScenario(ctx, planned.Declared, used)
	// A game that dies or hangs while starting is as broken, though it is reported as not starting.
	died := game.hasExited() || game.stalled
	if err := r.pool.giveBack(ctx, game, failure == nil); err != nil && failure == nil {
		failure = failureAt(planned.Declared.Setup.Game, engines.AsError(err, engines.CodeLaunch))
		outcome.Status, outcome.Error = StatusOf(failure.Error), failure.Reported()
	}
	outcome.Retrying = mayRetry && failure != nil && !died && retryable(failure.Code) && ctx.Err() == nil
	return outcome
}
