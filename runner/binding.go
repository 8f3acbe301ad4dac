package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/steps"
)

func (p *Player) bindings() map[string]steps.Binding {
	binds := p.Game.Setup.Game.Binds
	if len(binds) == 0 {
		return nil
	}
	bindings := make(map[string]steps.Binding, len(binds))
	for name, bind := range binds {
		bindings[name] = func(ctx context.Context, args map[string]any) (any, error) { return p.runBinding(ctx, bind, args) }
	}
	return bindings
}

type bindingsWithin struct{}

func (p *Player) runBinding(ctx context.Context, bind *hcl.Bind, args map[string]any) (any, error) {
	within, _ := ctx.Value(bindingsWithin{}).([]string)
	if slices.Contains(within, bind.Name) {
		return nil, engines.Errorf(engines.CodeBadArguments, "bind %q needs itself", bind.Name).
			WithHint("A condition that reads view runs observe, and one that reads state runs dump.")
	}
	ctx = context.WithValue(ctx, bindingsWithin{}, append(slices.Clone(within), bind.Name))
	scope := bind.Enter(args)
	if failure := (&script{player: p, actor: boundSteps{p}}).nodes(ctx, bind.Steps, scope); failure != nil {
		failure.Detail = strings.TrimSpace(fmt.Sprintf("In bind %q, at %s:%d.\n%s", bind.Name, failure.Source.File, failure.Source.Line, failure.Detail))
		return nil, failure.Error
	}
	return bind.Result(scope)
}

// boundSteps runs a binding's steps as part of the step that it stands in for, which has passed the lease check.
type boundSteps struct{ player *Player }

func (b boundSteps) ask(ctx context.Context, asked *steps.Condition, scope *hcl.Scope, seat string) (bool, *engines.Error) {
	holds, err := b.player.answer(ctx, b.player.env(scope, &Outcome{}), asked, seat)
	return holds, asFailure(err)
}

func (b boundSteps) do(ctx context.Context, call steps.Call, scope *hcl.Scope, _ *hcl.Source) (outcome Outcome) {
	limit := call.Limit(b.player.stepLimit())
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	quiet := *b.player
	quiet.Trace = nil
	_, err := quiet.invoke(limited, call, scope, &outcome)
	outcome.Err = asFailure(err)
	if err != nil && ctx.Err() == nil && limited.Err() != nil && outcome.Err.Code.Inconclusive() {
		outcome.Err = engines.Errorf(engines.CodeTimeout, "%s timed out after %s", call.Summary(), limit)
	}
	return outcome
}

func (boundSteps) notRun(_ steps.Call, _ *hcl.Source, failure *engines.Error) Outcome {
	return Outcome{Err: failure}
}
