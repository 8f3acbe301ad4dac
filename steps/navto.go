package steps

import (
	"context"

	"github.com/brewrun/brewrun/engines"
)

type navToArgs struct {
	Target   string          `json:"target,omitempty" doc:"The object to walk to, by its path in the scene."`
	Position *engines.Vector `json:"position,omitempty" doc:"The point to walk to, in the engine's own axes and units."`
	Standoff *float64        `json:"standoff,omitempty" min:"0" doc:"How far from the target to stop."`
}

func (a navToArgs) Check() error {
	return OneOf([]string{"target", "position"}, a.Target != "", a.Position != nil)
}

func (a navToArgs) Describe() string {
	if a.Position != nil {
		return a.Position.String()
	}
	return Quote(a.Target)
}

type walked struct {
	Arrived  bool           `json:"arrived" doc:"Always true: not arriving fails the step."`
	Position engines.Vector `json:"position" doc:"Where the player stands."`
	Seen
}

var _ = standard(Spec{
	Name:  "navTo",
	Doc:   "Walk to a target or a position by the game's own path finding, never by teleport. It fails unless the player arrives, and says where they stopped.",
	Class: Play,
	Needs: Has[engines.Navigator],
}, func(ctx context.Context, env *Env, args navToArgs) (walked, error) {
	navigator, _ := Ability[engines.Navigator](env.Game, "navTo")
	arrival, err := navigator.NavTo(ctx, engines.Destination(args))
	if err == nil && !arrival.Arrived {
		stopped := engines.Errorf(engines.CodeNotArrived, "did not reach %s: stopped at %s", args.Describe(), arrival.Position)
		if arrival.Reason != "" {
			stopped.Message += ": " + arrival.Reason
		}
		err = stopped
	}
	seen, err := env.After(ctx, err)
	return walked{arrival.Arrived, arrival.Position, seen}, err
})
