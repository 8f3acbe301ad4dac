package unreal

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

// longestLeg is within the 25 real seconds at which the plugin ends a leg.
const longestLeg = 20 * time.Second

type leg struct {
	Verdict, Ended string
	Last           *endpoint.Point
	BestDistance   float64
	ScriptErrors   []string
}

var endings = map[string]string{
	"stuck": "it got no nearer", "fell": "the player fell", "timeout": "still on the way", "paused": "the game paused itself",
	"pawn_lost": "the player's pawn was destroyed", "world_ended": "the level ended", "no_path": "the nav mesh has no path",
	"partial": "the nav mesh has no complete path", "start_off_navmesh": "the player is off the nav mesh", "goal_off_navmesh": "the goal is off the nav mesh",
}

// NavTo implements engines.Navigator. A long walk takes several legs.
func (s *Session) NavTo(ctx context.Context, to engines.Destination) (engines.Arrival, error) {
	args := endpoint.Args{"goal": to.Position}
	if to.Position == nil {
		goal, err := s.actor(ctx, to.Target, endpoint.Args{})
		if err != nil {
			return engines.Arrival{}, err
		}
		args = endpoint.Args{"goalActor": goal.Name}
	}
	if to.Standoff != nil {
		args["acceptRadius"] = *to.Standoff
	}
	for best := math.Inf(1); ; {
		args["maxSeconds"] = max(legTime(ctx), time.Second).Seconds()
		walked, err := s.walk(ctx, args)
		if err != nil {
			return engines.Arrival{}, err
		}
		if walked.Ended != "timeout" || walked.BestDistance >= best || legTime(ctx) < time.Second {
			return s.arrival(ctx, walked)
		}
		best = walked.BestDistance
	}
}

// A leg cannot be cancelled, so it is given less time than its step has.
func legTime(ctx context.Context) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return min(longestLeg, time.Until(deadline)*2/3)
	}
	return longestLeg
}

func (s *Session) walk(ctx context.Context, args endpoint.Args) (leg, error) {
	reply, err := s.act(ctx, actionWalk, args)
	if reply.Data["verdict"] != nil {
		err = nil // a leg that was judged is a result, even if it is flagged as an error
	}
	walked, err := endpoint.Decode[leg](reply, err)
	for _, message := range walked.ScriptErrors {
		s.journal.Fail(message, "")
	}
	return walked, err
}

func (s *Session) arrival(ctx context.Context, walked leg) (arrival engines.Arrival, err error) {
	// A script error fails the leg too, but is reported as itself, so that ignore_errors applies to it.
	arrival.Arrived = walked.Ended == "reached" && (walked.Verdict == "pass" || len(walked.ScriptErrors) > 0)
	if !arrival.Arrived {
		arrival.Reason = fmt.Sprintf("%s (%s)", cmp.Or(walked.Ended, "no verdict"), cmp.Or(endings[walked.Ended], "the plugin did not pass the walk"))
		if walked.BestDistance > 0 {
			arrival.Reason += fmt.Sprintf(", %.0f cm short", walked.BestDistance)
		}
	}
	if walked.Last != nil {
		arrival.Position = engines.Vector(*walked.Last)
		return arrival, nil
	}
	world, err := s.reportOn(ctx, playerPawn, endpoint.Args{})
	if len(world.Actors) > 0 && world.Actors[0].position() != nil {
		arrival.Position = *world.Actors[0].position()
	}
	return arrival, err
}
