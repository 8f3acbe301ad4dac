package gabp

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines/gabp/wire"
)

func playChecks() []check {
	return []check{
		rule("playtest.nav_to", must, "nav_to reaches a listed target, and the view agrees", playing(func(p *probe) error {
			_, err := p.walkAway()
			return err
		}, "nav_to", "targets", "observe")),
		rule("playtest.unreachable", must, "nav_to does not claim to arrive far outside the world", playing(checkUnreachable, "nav_to")),
		rule("playtest.choose", must, "choose refuses a number that is not on offer", playing(refuses("choose", verbs()["choose"].args), "choose")),
		rule("playtest.click", must, "click refuses text that is not on screen", playing(refuses("click", verbs()["click"].args), "click")),
		rule("playtest.set", should, "set refuses a path that the game does not have",
			playing(refuses("set", object{"path": "conformance.nothing.here", "value": 1}), "set")),
		rule("playtest.move", must, "move returns a position", playing(accepts("move"), "move")),
		rule("playtest.look", must, "look takes a yaw", playing(accepts("look"), "look")),
		rule("playtest.advance", must, "advance takes ticks", playing(accepts("advance"), "advance")),
		rule("playtest.load", must, "load undoes a walk since save", playing(func(p *probe) error {
			saved, err := p.do("save", nil)
			if err != nil {
				return err
			}
			return p.undoesWalk("load", object{"snapshot": at[any](saved, "snapshot")})
		}, "save", "load", "nav_to", "targets", "observe")),
		rule("playtest.restart", must, "restart undoes a walk", playing(func(p *probe) error {
			if _, err := p.do("restart", nil); err != nil {
				return err
			}
			return p.undoesWalk("restart", nil)
		}, "restart", "nav_to", "targets", "observe")),
		rule("playtest.changed", must, "playtest/changed comes before the action's response, and is true", playing(checkChanged, "nav_to", "targets", "observe")),
	}
}

func playing(run func(*probe) error, tools ...string) func(*probe) error {
	return looking(func(p *probe) error {
		if !p.options.Play {
			return conformance.Skipf("this changes the game; allow it with --play")
		}
		return run(p)
	}, tools...)
}

func refuses(name string, args object) func(*probe) error {
	return func(p *probe) error {
		reply, err := p.ask(wire.MethodToolsCall, toolCall(profile+name, args))
		if served(reply, err) && at[any](reply.result(), "success") != false {
			return fmt.Errorf("%s%s took %s", profile, name, marshal(args))
		}
		return err
	}
}

// together allows for a player who settles or sways.
func together(a, b any) bool {
	const slack = 0.5
	apart := func(axis string) float64 { return at[float64](a, axis) - at[float64](b, axis) }
	return math.Hypot(math.Hypot(apart("x"), apart("y")), apart("z")) <= slack
}

func (p *probe) position() (any, error) {
	view, err := p.do("observe", nil)
	if err == nil && at[any](view, "position") == nil {
		return nil, conformance.Skipf("the view has no position")
	}
	return at[any](view, "position"), err
}

// walkAway walks to a target other than where the player stands, and returns where that was.
func (p *probe) walkAway() (from any, err error) {
	if from, err = p.position(); err != nil {
		return nil, err
	}
	targets, err := p.targets()
	if err != nil {
		return nil, err
	}
	for _, target := range targets[:min(len(targets), 2)] {
		arrival, err := p.do("nav_to", object{"target": target})
		if err != nil {
			return nil, err
		}
		if !at[bool](arrival, "arrived") {
			return nil, fmt.Errorf("%s is listed as a target, and was not reached", target)
		}
		now, err := p.position()
		switch {
		case err != nil:
			return nil, err
		case !together(now, at[any](arrival, "position")):
			return nil, fmt.Errorf("nav_to ended at %s, and the view says %s", marshal(at[any](arrival, "position")), marshal(now))
		case !together(now, from):
			return from, nil
		}
	}
	return nil, conformance.Skipf("the player already stands at the targets")
}

func (p *probe) undoesWalk(name string, args object) error {
	from, err := p.walkAway()
	if err != nil {
		return err
	}
	if _, err := p.do(name, args); err != nil {
		return err
	}
	now, err := p.position()
	if err == nil && !together(now, from) {
		return fmt.Errorf("after %s the player is at %s, not %s", name, marshal(now), marshal(from))
	}
	return err
}

func checkUnreachable(p *probe) error {
	const far = 1e7
	reply, err := p.ask(wire.MethodToolsCall, toolCall(profile+"nav_to", object{"position": object{"x": far, "y": far, "z": far}}))
	if at[bool](reply.result(), "arrived") {
		return errors.New("it claims to have arrived; an engine may move a goal onto its mesh, so compare the end with the goal")
	}
	return err
}

func checkChanged(p *probe) error {
	if !slices.Contains(p.channels(), wire.ChannelChanged) {
		return conformance.Skipf("the bridge does not advertise %s", wire.ChannelChanged)
	}
	if _, err := p.subscribe(wire.ChannelChanged); err != nil {
		return err
	}
	if _, err := p.walkAway(); err != nil {
		return err
	}
	// The last two responses are those of the walk and of the view after it.
	var responses []int
	for i, received := range p.received {
		if !received.isEvent() {
			responses = append(responses, i)
		}
	}
	n := len(responses)
	during := p.received[responses[n-3]+1 : responses[n-2]]
	if len(during) == 0 {
		return fmt.Errorf("the player moved, and no %s came before the response", wire.ChannelChanged)
	}
	told := at[any](during[len(during)-1].fields, "payload", "view")
	if told != nil && !reflect.DeepEqual(told, p.received[responses[n-1]].result()) {
		return errors.New("the event's view is not what observe returns")
	}
	return nil
}
