package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

var _ = standard(Spec{
	Name:  "back",
	Doc:   "Return to the previous location, with the game as it was then.",
	Class: Play,
	Needs: Has[engines.Rewinder],
}, func(ctx context.Context, env *Env, _ None) (Seen, error) {
	return env.After(ctx, env.Session.(engines.Rewinder).Back(ctx))
})
