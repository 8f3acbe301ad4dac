package engines

import (
	"context"
	"time"
)

// Chooser takes a choice from the latest view.
type Chooser interface {
	Choose(ctx context.Context, choice Choice, args map[string]any) error
}

// Rejection is the game's own code for turning a choice down, wrapped in an Error with CodeRejected.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// Destination is a target or a position. A nil standoff leaves it to the engine.
type Destination struct {
	Target   string   `json:"target,omitempty"`
	Position *Vector  `json:"position,omitempty"`
	Standoff *float64 `json:"standoff,omitempty"`
}

// Arrival is where a walk ended.
type Arrival struct {
	Arrived  bool   `json:"arrived"`
	Position Vector `json:"position"`
	// Reason says why it stopped short.
	Reason string `json:"reason,omitempty"`
}

// Navigator walks by the game's own path finding, never by teleport.
type Navigator interface {
	NavTo(ctx context.Context, to Destination) (Arrival, error)
}

// Span is an amount of game time: ticks or a duration.
type Span struct {
	Ticks    int      `json:"ticks,omitempty"`
	Duration Duration `json:"duration,omitempty"`
}

// Advancer moves game time.
type Advancer interface {
	Advance(ctx context.Context, span Span) error
}

// Skipper owns the game's clock: nothing happens unless brewrun moves it.
// `choose` and `wait` skip ahead until their subject appears.
type Skipper interface {
	// Skip runs the clock to the next moment at which something may change, and
	// says how much game time that took. It reports false if nothing is pending.
	// A session that is running in real time returns ErrRealTime.
	Skip(ctx context.Context) (elapsed time.Duration, more bool, err error)
}

// Ticker is a Skipper whose game changes with every tick, so that ticks are
// moves of their own: `choose` spends none looking for its subject.
type Ticker interface {
	Skipper
	// TickRate is the ticks in a second of game time.
	TickRate() float64
}

// ErrRealTime is Skip's answer where the game keeps its own time.
var ErrRealTime error = Errorf(CodeUnsupported, "the game runs in real time")

// Restarter returns to a fresh start. A nil seed keeps the current one.
type Restarter interface {
	Restart(ctx context.Context, seed *int64) error
}

// Snapshot is an engine's own record of a moment. It is never modified, can be
// loaded many times, and is garbage once dropped.
type Snapshot any

// Snapshotter saves a moment and returns to it faithfully, or fails.
type Snapshotter interface {
	Save(ctx context.Context) (Snapshot, error)
	Load(ctx context.Context, snapshot Snapshot) error
}

// Rewinder returns to the previous location, as it was.
type Rewinder interface {
	Back(ctx context.Context) error
}

// Setter writes a variable. The path is as conditions spell it, without "state.".
type Setter interface {
	Set(ctx context.Context, path string, value any) error
}

// Caller runs one of the engine's own commands and returns its reply as a
// DecodeJSON value. A reply that reports failure is an error.
type Caller interface {
	Call(ctx context.Context, name string, args map[string]any) (any, error)
}

// Motion is a walk relative to where the player faces.
type Motion struct {
	Direction string   `json:"direction" enum:"forward,back,left,right" doc:"Relative to where the player faces."`
	Duration  Duration `json:"duration" doc:"Game time to walk for, such as \"500ms\"."`
}

// Mover walks as the player's controls would, and returns where the player ended.
type Mover interface {
	Move(ctx context.Context, motion Motion) (Vector, error)
}

// Gaze is a target, or angles in degrees. An angle that is nil stays as it is.
type Gaze struct {
	Target string   `json:"target,omitempty" doc:"The object to face."`
	Yaw    *float64 `json:"yaw,omitempty" doc:"Heading in degrees."`
	Pitch  *float64 `json:"pitch,omitempty" min:"-90" max:"90" doc:"Degrees below the horizon."`
}

// Looker turns the player's camera.
type Looker interface {
	Look(ctx context.Context, gaze Gaze) error
}
