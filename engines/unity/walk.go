package unity

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// longestWalk is the most that Gamebrew simulates: 8192 steps of 16 ms.
const longestWalk = 131 * time.Second

type walk struct {
	Arrived  bool           `json:"arrived"`
	Partial  bool           `json:"partial"`
	Done     bool           `json:"done"`
	Idle     bool           `json:"idle"`
	Target   string         `json:"target"`
	Error    string         `json:"error"`
	Reason   string         `json:"reason"`
	Distance float64        `json:"planarToTarget"`
	Final    engines.Vector `json:"final"`
}

// NavTo implements engines.Navigator.
func (s *Session) NavTo(ctx context.Context, to engines.Destination) (engines.Arrival, error) {
	if err := s.unambiguous(ctx, to.Target); err != nil {
		return engines.Arrival{}, err
	}
	paced := !s.config.InstantWalks
	args := bridge.Args{"paced": paced, "durationMs": walkBudget(ctx, paced).Milliseconds()}
	switch {
	case to.Position == nil:
		args["target"] = to.Target
	case s.stock():
		return engines.Arrival{}, engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge walks only to a target, not to a position")
	default:
		args["position"] = to.Position
	}
	if to.Standoff != nil {
		args["standoff"] = *to.Standoff
	}
	if !s.stock() {
		args["wait"] = true
	}
	var walked walk
	err := s.Client.Act(ctx, "play.navTo", args, &walked)
	if err == nil && paced && s.stock() {
		walked, err = s.followWalk(ctx, to.Target)
	}
	if err != nil {
		return engines.Arrival{}, err
	}
	arrival := engines.Arrival{Arrived: walked.Arrived && walked.Error == "", Position: walked.Final}
	if walked.Partial {
		walked.Reason = "the NavMesh has no complete path"
	}
	if !arrival.Arrived {
		arrival.Reason = fmt.Sprintf("%s, with %.1f to go", cmp.Or(walked.Error, walked.Reason, "blocked or out of time"), walked.Distance)
	}
	return arrival, nil
}

// A paced walk cannot always be cancelled, so it is given less time than its step has.
func walkBudget(ctx context.Context, paced bool) time.Duration {
	if deadline, ok := ctx.Deadline(); ok && paced {
		return max(time.Until(deadline)*9/10, time.Millisecond)
	}
	return longestWalk
}

func (s *Session) followWalk(ctx context.Context, target string) (walk, error) {
	for {
		var walked walk
		if err := s.console.keepUp(ctx); err != nil {
			return walked, err
		}
		switch err := s.Client.Read(ctx, "play.navTo.status", nil, &walked); {
		case err != nil:
			return walked, err
		case walked.Idle:
			return walked, engines.Errorf(engines.CodeNotArrived, "did not reach %q: the Editor forgot the walk, as it does when it reloads", target)
		case walked.Target != target:
			return walked, engines.Errorf(engines.CodeNotArrived, "did not reach %q: someone sent the player to %q instead", target, walked.Target)
		case walked.Done:
			return walked, nil
		case !bridge.Pause(ctx):
			return walked, ctx.Err()
		}
	}
}

var headings = map[string][2]int{"forward": {0, 1}, "back": {0, -1}, "left": {-1, 0}, "right": {1, 0}}

// Move implements engines.Mover.
func (s *Session) Move(ctx context.Context, motion engines.Motion) (engines.Vector, error) {
	heading := headings[motion.Direction]
	args := bridge.Args{"dirX": heading[0], "dirZ": heading[1], "durationMs": max(1, motion.Duration.Std().Milliseconds())}
	if !s.stock() {
		args["paced"] = !s.config.InstantWalks
	} else if motion.Duration.Std() > longestWalk/2 {
		return engines.Vector{}, engines.Errorf(engines.CodeBadArguments, "a stock Gamebrew bridge moves for at most %s at a time", longestWalk/2)
	}
	var moved struct {
		End engines.Vector `json:"end"`
	}
	err := s.Client.Act(ctx, "play.move", args, &moved)
	return moved.End, err
}

// Look implements engines.Looker.
func (s *Session) Look(ctx context.Context, gaze engines.Gaze) error {
	verb, args := "play.setLook", bridge.Args{"yaw": gaze.Yaw, "pitch": gaze.Pitch}
	if gaze.Target != "" {
		verb, args = "play.aimAtObject", bridge.Args{"target": gaze.Target}
	} else if s.stock() && (gaze.Yaw == nil || gaze.Pitch == nil) {
		return engines.Errorf(engines.CodeUnsupported, "a stock Gamebrew bridge needs both yaw and pitch")
	}
	if err := s.unambiguous(ctx, gaze.Target); err != nil {
		return err
	}
	return s.Client.Act(ctx, verb, args, nil)
}
