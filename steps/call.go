package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type callArgs struct {
	Name string         `json:"name" doc:"The command or tool, as the game names it."`
	Args map[string]any `json:"args,omitempty" doc:"Its arguments."`
}

func (a callArgs) Subject() string  { return a.Name }
func (a callArgs) Describe() string { return a.Name }

func (a callArgs) Vet(game engines.Vetter) error { return game.VetCall(a.Name, a.Args) }

var _ = standard(Spec{
	Name:    "call",
	Doc:     "Run one of the game's own commands. A reply that reports failure fails the step.",
	Returns: "The game's reply.",
	Class:   Lifecycle,
	Needs:   Has[engines.Caller],
	Opaque:  true,
}, func(ctx context.Context, env *Env, args callArgs) (any, error) {
	return env.Session.(engines.Caller).Call(ctx, args.Name, args.Args)
})
