package steps

import (
	"context"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

type setArgs struct {
	Path  string `json:"path" doc:"The variable, such as \"player.health\"."`
	Value any    `json:"value" doc:"Its new value: any JSON."`
}

func (a setArgs) Check() error {
	if len(condition.PathParts(a.Subject())) == 0 {
		return engines.Invalid("path", "The path names no variable.")
	}
	return nil
}

func (a setArgs) Subject() string  { return strings.TrimPrefix(a.Path, "state.") }
func (a setArgs) Describe() string { return a.Path + " = " + condition.Show(a.Value) }

var _ = standard(Spec{
	Name:  "set",
	Doc:   "Write one of the game's variables, to arrange a situation.",
	Class: Lifecycle,
	Needs: Has[engines.Setter],
}, func(ctx context.Context, env *Env, args setArgs) (None, error) {
	return None{}, env.Session.(engines.Setter).Set(ctx, args.Subject(), args.Value)
})
