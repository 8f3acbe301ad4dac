package runner

import (
	"context"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/reporters"
	"github.com/brewrun/brewrun/steps"
)

// Outcome is what became of a step.
type Outcome struct {
	Result any
	Err    *engines.Error
	// Step is the step as it was reported. Without a trace it has only its status and place.
	Step        reporters.Step
	Attachments []steps.Attachment
	// Faults are those that the game reported during the step and that nothing excused, notes included.
	Faults []engines.Fault
	// Invariant is the one that broke, if any.
	Invariant *hcl.Invariant

	seat string
}

// View is what the player saw after the step, if its result says.
func (o Outcome) View() *engines.View {
	if result, ok := o.Result.(interface{ SeenView() *engines.View }); ok && o.Err == nil {
		return result.SeenView()
	}
	return nil
}

// Do runs a step. Every step takes this path, whoever asks: lease check, time
// limit, engine, game errors, invariants, event.
func (p *Player) Do(ctx context.Context, call steps.Call) Outcome {
	if call.When != nil {
		if holds, failure := p.ask(ctx, call.When, p.Scope, call.Seat); !holds {
			return p.notRun(call, nil, failure)
		}
	}
	return p.do(ctx, call, p.Scope, nil)
}

// Ask answers a condition once.
func (p *Player) Ask(ctx context.Context, asked *steps.Condition) (bool, *engines.Error) {
	return p.ask(ctx, asked, p.Scope, "")
}

func (p *Player) ask(ctx context.Context, asked *steps.Condition, scope *hcl.Scope, seat string) (holds bool, failure *engines.Error) {
	failure = p.onGame(ctx, func() *engines.Error {
		return p.Game.within(ctx, p.stepLimit(), asked.String(), func(ctx context.Context) (err error) {
			holds, err = p.answer(ctx, p.env(scope, &Outcome{}), asked, seat)
			return err
		})
	})
	return holds && failure == nil, failure
}

func (p *Player) answer(ctx context.Context, env *steps.Env, asked *steps.Condition, seat string) (bool, error) {
	if err := p.takeSeat(env, seat); err != nil {
		return false, err
	}
	verdict, err := env.Holds(ctx, asked)
	return verdict.Holds, err
}

// notRun reports a step that its condition skipped, or that failed before it could be tried.
func (p *Player) notRun(call steps.Call, source *hcl.Source, failure *engines.Error) Outcome {
	record := p.Trace.begin(call, source, p.Within)
	record.Step.Status, record.Err = reporters.Skipped, failure
	return record.finish()
}

func (p *Player) do(ctx context.Context, call steps.Call, scope *hcl.Scope, source *hcl.Source) Outcome {
	call = p.seated(call)
	record := p.Trace.begin(call, source, p.Within)
	act := func() *engines.Error {
		return p.Game.within(ctx, call.Limit(p.stepLimit()), call.Def.Name, func(ctx context.Context) (err error) {
			if record.Result, err = p.invoke(ctx, call, scope, &record.Outcome); err == nil {
				p.remember(call)
			}
			return err
		})
	}
	check := func(failure *engines.Error) *engines.Error {
		found := p.aftermath(ctx, &record.Outcome, failure, checks{changes: call.Def.Class != steps.Read && !call.Def.Opaque, invariants: !p.waiveInvariants})
		if failure == nil {
			return p.unlessQuit(found)
		}
		return found
	}
	switch {
	case p.role != nil && !p.role.Allow.Permits(call):
		record.Err = engines.Errorf(engines.CodeNotAllowed, "the lease %q does not allow %s", p.role.Name, call.Summary()).WithHint("%s", p.role.Allow.Describe())
	case call.Def.Drives:
		// Its own steps need the lease, so it holds none of it meanwhile.
		if record.Err = p.onGame(ctx, func() *engines.Error { return nil }); record.Err == nil {
			record.Err = act()
		}
		if record.Err == nil {
			record.Err = p.onGame(ctx, func() *engines.Error { return check(nil) })
		}
	default:
		record.Err = p.onGame(ctx, func() *engines.Error { return check(act()) })
	}
	p.baselines.judge(&record.Outcome, source)
	return record.finish()
}

// invoke is the step itself. A binding's steps come here directly, inside the path of the step that they stand in for.
func (p *Player) invoke(ctx context.Context, call steps.Call, scope *hcl.Scope, record *Outcome) (any, error) {
	env := p.env(scope, record)
	env.Label, record.seat = call.Label, call.Seat
	env.Recorder = veil{env.Recorder, &record.Step, func() bool { return p.showsSecret(ctx, env.Game) }}
	if call.Timeout > 0 {
		env.Patience = call.Timeout.Std()
	}
	if err := p.takeSeat(env, call.Seat); err != nil {
		return nil, err
	}
	if refusal := env.Refuses(call); refusal != nil {
		return nil, refusal
	}
	result, err := call.Run(ctx, env)
	if err != nil || call.Label == "" {
		return result, err
	}
	named := result
	if env.Whole != nil {
		named = env.Whole
	}
	plain, err := engines.Plain(named)
	scope.Remember(call.Label, plain)
	return result, err
}
