package steps

import (
	"cmp"
	"context"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/steps/condition"
)

// Game is a session together with the campaign's stand-ins for steps.
type Game struct {
	Engine   string
	Session  engines.Session
	Bindings map[string]Binding
}

// Ability finds what does the named step: its binding, else the session.
func Ability[T any](game Game, step string) (T, bool) {
	if game.Bindings[step] != nil {
		if able, ok := any(boundGame(game.Bindings)).(T); ok {
			return able, true
		}
	}
	able, ok := game.Session.(T)
	return able, ok && game.restriction(step) == nil
}

func (g Game) restriction(step string) error {
	if session, ok := g.Session.(engines.Restricted); ok {
		return session.Refuses(step)
	}
	return nil
}

// RefusesStep says why the game can never do the step, or returns nil.
func (g Game) RefusesStep(def *Def) *engines.Error {
	if def.Needs == nil || g.Bindings[def.Name] != nil {
		return nil
	}
	if !def.Needs(g.Session) {
		return g.unsupported("do " + def.Name)
	}
	if err := g.restriction(def.Name); err != nil {
		return engines.AsError(err, engines.CodeUnsupported)
	}
	return nil
}

// RefusesArguments says why the game cannot do the step with these arguments, or returns nil.
func (g Game) RefusesArguments(call Call) *engines.Error {
	g, refusal := g.As(call.Seat)
	if refusal = cmp.Or(refusal, g.RefusesStep(call.Def)); refusal != nil {
		return refusal
	}
	if args, ok := call.Args.(interface{ Needs(Game) bool }); ok && !args.Needs(g) {
		return g.unsupported("do " + call.Summary())
	}
	return g.vet(call)
}

// As returns the game as a seat sees it, or says why there is no such seat. An empty name changes nothing.
func (g Game) As(seat string) (Game, *engines.Error) {
	if seat == "" {
		return g, nil
	}
	seated, ok := g.Session.(engines.Seated)
	if !ok {
		return g, g.unsupported("play a seat")
	}
	session, err := seated.Seat(seat)
	if err != nil {
		return g, engines.AsError(err, engines.CodeBadArguments)
	}
	g.Session = session
	return g, nil
}

func (g Game) vet(call Call) *engines.Error {
	vetter, vets := g.Session.(engines.Vetter)
	args, vetted := call.Args.(interface{ Vet(engines.Vetter) error })
	if !vets || !vetted || g.Bindings[call.Def.Name] != nil {
		return nil
	}
	if err := args.Vet(vetter); err != nil {
		return engines.AsError(err, engines.CodeUnsupported)
	}
	return nil
}

// Refuses says why the game cannot do the call or answer its conditions, or returns nil.
func (g Game) Refuses(call Call) *engines.Error {
	if refusal := g.RefusesArguments(call); refusal != nil {
		return refusal
	}
	for _, used := range call.Conditions() {
		if refusal := g.RefusesCondition(used); refusal != nil {
			return refusal
		}
	}
	return nil
}

// RefusesCondition says which value the game cannot give a condition, or returns nil.
func (g Game) RefusesCondition(used *Condition) *engines.Error {
	for _, read := range used.Reads() {
		able := true
		switch read.Root {
		case condition.View:
			_, able = Ability[engines.Observer](g, "observe")
		case condition.State:
			_, able = Ability[engines.StateReader](g, "dump")
		case condition.Logs:
			_, able = Ability[engines.LogReader](g, "logs")
		case condition.Events:
			able = Has[engines.EventReader](g.Session)
		}
		if !able {
			return g.unsupported("give `" + read.Root + "` to a condition")
		}
	}
	return nil
}

func (g Game) unsupported(what string) *engines.Error {
	refusal := engines.Errorf(engines.CodeUnsupported, "this %s game cannot %s", g.Engine, what)
	if Has[engines.Caller](g.Session) && strings.HasPrefix(what, "do ") {
		refusal.Hint = "A bind block in the game can build the step from the game's own commands."
	}
	return refusal
}

// View observes the game. Its lists are never nil, so that conditions can count them.
func (g Game) View(ctx context.Context) (engines.View, error) {
	observer, ok := Ability[engines.Observer](g, "observe")
	if !ok {
		return engines.View{}, g.unsupported("do observe")
	}
	view, err := observer.Observe(ctx)
	if view.Choices == nil {
		view.Choices = []engines.Choice{}
	}
	if view.Inputs == nil {
		view.Inputs = []engines.Input{}
	}
	return view, err
}

// State reads the named top-level variables, or all of them.
func (g Game) State(ctx context.Context, keys []string) (map[string]any, error) {
	reader, ok := Ability[engines.StateReader](g, "dump")
	if !ok {
		return nil, g.unsupported("read its state")
	}
	state, err := reader.State(ctx, keys)
	if state == nil {
		state = map[string]any{}
	}
	return state, err
}
