package unreal

import (
	"context"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// Targets that are not an actor's label.
const (
	playerPawn   = "PlayerPawn"
	gameInstance = "GameInstance"
)

// playPrefix marks the package of everything in the play world.
const playPrefix = "UEDPIE_"

// object is an actor or one of its components.
type object struct {
	Name, Label, Path, Class, ClassPath string
	Tags                                []string
	Transform                           struct{ Location *endpoint.Point }
	// Location is where Direct puts the position.
	Location   *endpoint.Point
	Properties map[string]any
	Components []object
}

func (o object) position() *engines.Vector {
	if o.Location != nil {
		return (*engines.Vector)(o.Location)
	}
	return (*engines.Vector)(o.Transform.Location)
}

// report is a Gateway's account of the running game. It lists no actor of the level that is being edited.
type report struct {
	WorldName, Pawn string
	IsPIE           bool
	Actors          []object
}

func (s *Session) report(ctx context.Context, args endpoint.Args) (report, error) {
	world, err := endpoint.Decode[report](s.client.Read(ctx, actionReport, args))
	if err == nil {
		s.noteMode(world.IsPIE)
		s.pawn = world.Pawn
	}
	return world, err
}

// reportOn reports on one actor. The player's pawn is asked for by the path that it last had.
func (s *Session) reportOn(ctx context.Context, target string, args endpoint.Args) (report, error) {
	if target != playerPawn {
		args["actorName"] = target
		return s.report(ctx, args)
	}
	for again := true; ; again = false {
		asked := s.pawn
		if args["actorName"] = asked; asked == "" {
			args["actorName"] = playerPawn
		}
		world, err := s.report(ctx, args)
		if err != nil || world.Pawn == asked || world.Pawn == "" || !again {
			world.Actors = slices.DeleteFunc(world.Actors, func(actor object) bool { return actor.Path != world.Pawn })
			return world, err
		}
	}
}

// actor finds the one actor of the play world that has this label, name or path.
// Other actions fall back on the level that is being edited, so they are given only what this finds.
func (s *Session) actor(ctx context.Context, target string, args endpoint.Args) (object, error) {
	missing := engines.Errorf(engines.CodeNoSuchTarget, "the running game has no actor %q", target).WithHint("A target is an actor's whole label, as the Outliner shows it.")
	if !s.client.Gateway {
		found, err := endpoint.Decode[object](s.client.Read(ctx, "control_actor.get", endpoint.Args{"actorName": target}))
		if engines.HasCode(err, engines.CodeNoSuchTarget) || err == nil && !strings.Contains(found.Path, playPrefix) {
			return object{}, missing.WithHint("%s The editor must also be playing.", missing.Hint)
		}
		return found, err
	}
	switch world, err := s.reportOn(ctx, target, args); {
	case err != nil:
		return object{}, err
	case !world.IsPIE:
		return object{}, errNotPlaying()
	case len(world.Actors) == 0:
		return object{}, missing
	case len(world.Actors) > 1:
		return object{}, engines.Errorf(engines.CodeAmbiguousTarget, "%d actors are labelled %q", len(world.Actors), target).
			WithHint("Use the name of one, such as %s.", world.Actors[0].Name)
	default:
		return world.Actors[0], nil
	}
}
