// Package engines is the contract between brewrun and a kind of game.
//
// An engine opens sessions. A session says what it can do by implementing the
// small interfaces of this package; steps find them by type assertion.
package engines

import (
	"context"
	"errors"
	"fmt"
)

// Engine is one way of talking to games. One value serves every game and worker
// of a process. If it implements io.Closer, it is closed when the process is done.
type Engine interface {
	// Names lists the values of `engine` that select it, the main one first.
	Names() []string
	// NewConfig returns a pointer to a struct holding the engine's defaults. The
	// game block's own attributes are decoded into it by their json tags: a field
	// without omitempty or omitzero is required, `doc` describes it, and a
	// map[string]struct field tagged `hcl:"block"` is written as labelled blocks.
	NewConfig() Config
}

// Config is an engine's part of one game block.
type Config interface {
	// Check validates the attributes without starting anything. launched says
	// whether the game has a launch block. Return an *AttributeError, or several
	// joined, to have a problem placed on its attribute.
	Check(launched bool) error
	// Prototype returns a session that is only asked what it can do: a typed nil
	// pointer will do, unless it implements Restricted.
	Prototype() Session
	// Open starts or attaches to the game, and returns once it is ready to play.
	// ctx bounds only the opening. It may be called from many workers at once.
	Open(ctx context.Context, start Start) (Session, error)
}

// Shared is a Config for a game that exists once, such as an editor or a game
// that is attached to. Its scenarios take turns and get no fresh start.
type Shared interface {
	// Identity names the running game on this machine (its address), so that
	// separate processes can take turns. It is empty if this game is not shared.
	Identity(launched bool) string
}

// Unrepeatable is a Shared Config whose game can be attached to only once, so
// that its scenarios must share one session.
type Unrepeatable interface {
	AttachesOnce()
}

// Seeded is a Config with a seed, which reports show and recordings pin.
type Seeded interface {
	GameSeed() int64
}

// Start is what the runner gives an engine to open one session.
type Start struct {
	Game    string
	Profile string
	// Launcher is nil unless the game has a launch block.
	Launcher Launcher
	// Headed asks for a visible window where the engine would hide it.
	Headed bool
	// Conceal registers a secret that the engine learnt, such as a token read
	// from a project, to be masked in every output. It is never nil.
	Conceal func(secret string)
}

// Session is one running game. Calls come one at a time, except those of Pinger
// and Spectator. Every method returns promptly once its context ends, and never
// resends an action that may have reached the game. An action returns once the
// game has settled. Values that a session returns are never modified afterwards,
// by either side.
type Session interface {
	// Close lets go of the game. The runner ends a launched process afterwards.
	Close(ctx context.Context) error
}

// Restricted is a session that implements more interfaces than this game
// supports, such as a bridge that lacks a tool.
type Restricted interface {
	// Refuses says why the named step cannot be done, or returns nil. It is asked
	// of the prototype at check time, and of the session before the first step.
	Refuses(step string) error
}

// Vetter is a session that knows its dump targets and commands without asking the game.
// It is asked of the prototype at check time, and of the session before the first step.
type Vetter interface {
	VetDump(target, component string) error
	VetCall(name string, args map[string]any) error
}

// Describer names what is being played, for reports: format, version and the like.
type Describer interface {
	Describe() map[string]string
}

// Seated is a game with several players.
type Seated interface {
	// Seat returns the same game as that seat sees and plays it. It is not closed.
	Seat(name string) (Session, error)
}

// AttributeError is a problem with one attribute of a game or a step.
type AttributeError struct {
	Attribute string
	// Detail is whole sentences: what is wrong, and what to do.
	Detail string
}

func (e *AttributeError) Error() string { return e.Detail }

// Invalid is a problem with an attribute, or with the block if the attribute is empty.
func Invalid(attribute, format string, args ...any) error {
	return &AttributeError{Attribute: attribute, Detail: fmt.Sprintf(format, args...)}
}

// Problems collects what a Config's Check finds.
type Problems []error

// Add records what is Invalid.
func (p *Problems) Add(attribute, format string, args ...any) {
	*p = append(*p, Invalid(attribute, format, args...))
}

// Err joins the problems, and is nil if there are none.
func (p Problems) Err() error { return errors.Join(p...) }
