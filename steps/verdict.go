package steps

import (
	"context"
	"maps"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// Verdict is a condition's answer and the values that gave it.
type Verdict struct {
	Holds bool
	// Problem is why the condition has no answer over these values, such as a missing field.
	Problem *engines.Error

	asked  *Condition
	values map[string]any
}

// Explain prints the condition with the value of each operand.
func (v Verdict) Explain() string { return v.asked.Explain(v.values) }

// Evaluate answers a condition once, fetching only what it reads. An error is the game's.
func (e *Env) Evaluate(ctx context.Context, asked *Condition) (Verdict, error) {
	if err := e.unseen(asked); err != nil {
		return Verdict{}, err
	}
	values := maps.Clone(e.Values)
	if values == nil {
		values = map[string]any{}
	}
	for _, root := range []string{condition.View, condition.State, condition.Logs, condition.Events} {
		if asked.Uses(root) {
			value, err := e.fetch(ctx, root, asked.StateKeys())
			if err != nil {
				return Verdict{}, err
			}
			values[root] = value
		}
	}
	holds, problem := asked.Eval(values)
	if engines.HasCode(problem, engines.CodeLimit) {
		return Verdict{}, problem
	}
	if problem != nil && asked.StateKeys() != nil {
		// A did-you-mean needs the names that were not asked for.
		state, err := e.State(ctx, nil)
		if err != nil {
			return Verdict{}, err
		}
		values[condition.State] = state
		holds, problem = asked.Eval(values)
	}
	verdict := Verdict{Holds: holds, asked: asked, values: values}
	if problem != nil {
		verdict.Problem = engines.AsError(problem, engines.CodeCondition)
	}
	return verdict, nil
}

func (e *Env) unseen(asked *Condition) error {
	observer, partial := e.Session.(engines.PartialObserver)
	for _, read := range asked.Reads() {
		if partial && read.Root == condition.View && e.Bindings["observe"] == nil {
			if err := observer.Unseen(read.Field); err != nil {
				return err
			}
		}
	}
	return nil
}

// Holds answers a condition once, and treats one with no answer as an error.
func (e *Env) Holds(ctx context.Context, asked *Condition) (Verdict, error) {
	verdict, err := e.Evaluate(ctx, asked)
	if err == nil && verdict.Problem != nil {
		err = verdict.Problem
	}
	return verdict, err
}

func (e *Env) fetch(ctx context.Context, root string, stateKeys []string) (value any, err error) {
	switch root {
	case condition.State:
		return e.State(ctx, stateKeys)
	case condition.View:
		value, err = e.View(ctx)
	case condition.Logs:
		value, err = e.logs(ctx, 0)
	case condition.Events:
		value, err = e.events(ctx)
	}
	if err != nil {
		return nil, err
	}
	return engines.Plain(value)
}

func (e *Env) events(ctx context.Context) ([]engines.GameEvent, error) {
	reader, ok := e.Session.(engines.EventReader)
	if !ok {
		return nil, e.unsupported("report events")
	}
	events, err := reader.Events(ctx)
	return append([]engines.GameEvent{}, events...), err
}
