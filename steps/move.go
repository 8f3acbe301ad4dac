package steps

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
)

type moveArgs engines.Motion

func (a moveArgs) Describe() string     { return a.Direction + " " + a.Duration.String() }
func (a moveArgs) Lasts() time.Duration { return a.Duration.Std() }

type moved struct {
	Position engines.Vector `json:"position" doc:"Where the player stands."`
	Seen
}

var _ = standard(Spec{
	Name:  "move",
	Doc:   "Walk in a direction for a while, as the player's controls would.",
	Class: Play,
	Needs: Has[engines.Mover],
}, func(ctx context.Context, env *Env, args moveArgs) (moved, error) {
	position, err := env.Session.(engines.Mover).Move(ctx, engines.Motion(args))
	seen, err := env.After(ctx, err)
	return moved{position, seen}, err
})
