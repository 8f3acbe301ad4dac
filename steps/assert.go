package steps

import (
	"context"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type assertArgs struct {
	That    *Condition       `json:"that" doc:"A condition over view, state, logs and result, such as \"state.gold >= 5\"."`
	Message string           `json:"message,omitempty" doc:"What to say if it is false."`
	Holds   engines.Duration `json:"holds,omitempty" doc:"Wall time for which it must then stay true."`
}

func (a assertArgs) Describe() string     { return a.That.String() }
func (a assertArgs) Lasts() time.Duration { return a.Holds.Std() }

const assertTimeout = 5 * time.Second

var _ = standard(Spec{
	Name: "assert",
	Doc: "Fail unless a condition is true. One that reads the live game is retried until the timeout (5s), without moving game time. " +
		"Reading a field that does not exist fails.",
	Class:   Read,
	Timeout: assertTimeout,
}, func(ctx context.Context, env *Env, args assertArgs) (None, error) {
	probe := env.probe(ctx, args.That, args.failure)
	var wait Wait
	if args.That.Live() {
		wait.Wall = -1
	}
	if deadline, ok := ctx.Deadline(); ok && args.That.Live() && args.Holds > 0 {
		wait.Wall = max(0, time.Until(deadline)-args.Holds.Std())
	}
	if err := env.Await(ctx, wait, probe); err != nil || args.Holds == 0 {
		return None{}, err
	}
	return None{}, env.hold(ctx, args.Holds.Std(), probe)
})

func (a assertArgs) failure(explained string) *engines.Error {
	if a.Message != "" {
		return engines.Errorf(engines.CodeAssertion, "%s: %s", a.Message, explained)
	}
	return engines.Errorf(engines.CodeAssertion, "assertion failed: %s", explained)
}

// probe asks a condition. A field that is missing may still appear, so that is only unmet.
func (e *Env) probe(ctx context.Context, asked *Condition, unmet func(explained string) *engines.Error) Probe {
	return func() (*engines.Error, error) {
		verdict, err := e.Evaluate(ctx, asked)
		if err != nil || verdict.Holds || verdict.Problem != nil {
			return verdict.Problem, err
		}
		return unmet(verdict.Explain()), nil
	}
}

const holdPoll = 10 * time.Millisecond

func (e *Env) hold(ctx context.Context, duration time.Duration, probe Probe) error {
	began := time.Now()
	for {
		changed, held := e.changed(), time.Since(began)
		unmet, err := probe()
		switch {
		case err != nil:
			return err
		case unmet != nil:
			unmet.Message += fmt.Sprintf(" (it held for %s of %s)", held.Round(time.Millisecond), duration)
			return unmet
		case held >= duration:
			return nil
		case !sleep(ctx, min(holdPoll, duration-held), changed):
			return ctx.Err()
		}
	}
}
