package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type restartArgs struct {
	Seed *int64 `json:"seed,omitempty" doc:"A new random seed. The default keeps the current one."`
}

var _ = standard(Spec{
	Name:  "restart",
	Doc:   "Start the game afresh, keeping nothing.",
	Class: Play,
	Needs: Has[engines.Restarter],
}, func(ctx context.Context, env *Env, args restartArgs) (Seen, error) {
	return env.After(ctx, env.Session.(engines.Restarter).Restart(ctx, args.Seed))
})
