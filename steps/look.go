package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type lookArgs engines.Gaze

func (a lookArgs) Check() error {
	return OneOf([]string{"target", "yaw and pitch"}, a.Target != "", a.Yaw != nil || a.Pitch != nil)
}

func (a lookArgs) Describe() string {
	if a.Target == "" {
		return ""
	}
	return "at " + Quote(a.Target)
}

var _ = standard(Spec{
	Name:  "look",
	Doc:   "Turn the player's camera to face a target, or to a yaw and pitch.",
	Class: Play,
	Needs: Has[engines.Looker],
}, func(ctx context.Context, env *Env, args lookArgs) (Seen, error) {
	return env.After(ctx, env.Session.(engines.Looker).Look(ctx, engines.Gaze(args)))
})
