package runner

import (
	"cmp"
	"context"
	"fmt"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/hcl"
	"github.com/brewrun/brewrun/steps"
)

func (p *Player) checkInvariants(ctx context.Context, record *Outcome) error {
	env := p.env(p.Scope, record)
	for _, invariant := range p.rules().Invariants {
		failure, err := violation(ctx, env, invariant)
		if err != nil {
			return err
		}
		if failure != nil {
			record.Invariant = invariant
			failure.Message = fmt.Sprintf("invariant %q: %s", invariant.Name, failure.Message)
			failure.Detail = fmt.Sprintf("It is declared at %s:%d.", invariant.Source.File, invariant.Source.Line)
			return failure
		}
	}
	return nil
}

func violation(ctx context.Context, env *steps.Env, invariant *hcl.Invariant) (*engines.Error, error) {
	if invariant.When != nil {
		if applies, err := env.Evaluate(ctx, invariant.When); !applies.Holds {
			return applies.Problem, err
		}
	}
	verdict, err := env.Evaluate(ctx, invariant.That)
	if err != nil || verdict.Holds || verdict.Problem != nil {
		return verdict.Problem, err
	}
	return engines.Errorf(engines.CodeInvariant, "%s: %s", cmp.Or(invariant.Message, "broken"), verdict.Explain()), nil
}
