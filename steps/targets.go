package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type targetsFound struct {
	Targets []string `json:"targets" doc:"Their paths."`
}

var _ = standard(Spec{
	Name:  "targets",
	Doc:   "List the things worth walking to now, as navTo, look, orbit and dump name them.",
	Class: Read,
	Needs: Has[engines.TargetLister],
}, func(ctx context.Context, env *Env, _ None) (targetsFound, error) {
	targets, err := env.Session.(engines.TargetLister).Targets(ctx)
	return targetsFound{append([]string{}, targets...)}, err
})
