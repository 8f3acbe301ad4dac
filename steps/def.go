// Package steps is the vocabulary that campaigns, agents and the explorer share.
//
// A step is one file: an argument struct, a result and a function, given to
// standard, or to Define outside this package. Its HCL block, MCP tool and reference
// entry derive from that. An argument struct may add, on its value:
//
//	Check() error               problems across attributes; see engines.Invalid
//	Describe() string           its part of the one-line summary
//	Lasts() time.Duration       wall time that it needs on top of its time limit
//	Subject() string            what an `allow` pattern matches after the colon
//	Needs(game Game) bool       abilities that only some arguments require
//	Vet(engines.Vetter) error   arguments that the engine can refuse in advance
package steps

import (
	"context"
	"reflect"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Class says how much a step can do, which is what leases permit by.
type Class string

// A read step changes nothing, a play step does what a player could, and a
// lifecycle step does what only a developer could.
const (
	Read      Class = "read"
	Play      Class = "play"
	Lifecycle Class = "lifecycle"
)

// Spec describes a step.
type Spec struct {
	Name string
	// Doc is for people and models: what it does, and when it fails.
	Doc   string
	Class Class
	// Returns describes the result, where its struct's fields do not.
	Returns string
	// Needs says whether an engine can do it; nil means that all can. See Has.
	Needs func(session engines.Session) bool
	// Timeout replaces the game's default time limit.
	Timeout time.Duration
	// Drives marks a step that runs other steps, each under its own lease check.
	Drives bool
	// Opaque marks an action that is not followed by a report of what changed.
	Opaque bool
}

// Def is a step, ready to be called.
type Def struct {
	Spec
	Args   reflect.Type
	Result reflect.Type

	run func(ctx context.Context, env *Env, args any) (any, error)
}

// Define makes a step from its function.
func Define[A, R any](spec Spec, run func(ctx context.Context, env *Env, args A) (R, error)) *Def {
	return &Def{
		Spec:   spec,
		Args:   reflect.TypeFor[A](),
		Result: reflect.TypeFor[R](),
		run: func(ctx context.Context, env *Env, args any) (any, error) {
			return run(ctx, env, *args.(*A))
		},
	}
}

// Has is a Spec.Needs for steps that need one ability.
func Has[T any](session engines.Session) bool {
	_, ok := session.(T)
	return ok
}

// None is the arguments or the result of a step that has none.
type None struct{}
