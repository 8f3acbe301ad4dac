package engines

import (
	"context"
	"time"
)

// Chooser takes a choice from the latest view.
type Chooser interface {
	Choose(ctx context.Context, choice Choice, args map[string]any) error
}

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
