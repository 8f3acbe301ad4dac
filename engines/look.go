package engines

import "context"

// The interfaces in this file only look: they never change the game or its clock.

// View is what the player sees.
type View struct {
	// Location is the passage, scene or level.
	Location string `json:"location"`
	// Text is Markdown where the engine has formatting.
	Text    string   `json:"text"`
	Choices []Choice `json:"choices"`
	Inputs  []Input  `json:"inputs"`
	Dialog  *Dialog  `json:"dialog"`
	// Status is the status bar, header or footer.
	Status   string  `json:"status"`
	Position *Vector `json:"position"`
}

// Choice is a link, button, interaction or intent on offer.
type Choice struct {
	// Number counts from 1.
	Number int    `json:"number"`
	Label  string `json:"label"`
	// Target is where it leads, when that is known.
	Target string `json:"target"`
	// Unavailable says why a player could not take it now: disabled, covered and so on.
	Unavailable string `json:"unavailable,omitempty"`
	// Arguments describes what the choice takes, as JSON Schema.
	Arguments map[string]any `json:"arguments,omitempty"`
}

// Input is a form control.
type Input struct {
	// Number counts from 1.
	Number int    `json:"number"`
	Name   string `json:"name"`
	Label  string `json:"label"`
	// Kind is text, number, password, textarea, checkbox, radio, select or file.
	Kind    string   `json:"kind"`
	Value   any      `json:"value"`
	Options []string `json:"options,omitempty"`
}

// Dialog is an open modal. Its buttons are the view's choices.
type Dialog struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Observer shows the view. Steps ask for it before and after every action, so
// an engine should answer from what it already knows when nothing can have changed.
type Observer interface {
	Observe(ctx context.Context) (View, error)
}

// PartialObserver is an Observer that cannot fill in every field of the view.
type PartialObserver interface {
	// Unseen says why a condition may not read the field, whose emptiness would prove nothing, or returns nil.
	Unseen(field string) error
}

// StateReader reads the game's variables, as DecodeJSON values.
type StateReader interface {
	// State returns at least those of the named top-level keys that exist, or
	// everything when keys is nil. The runner reads everything after each action
	// to report what changed, and skips a value that is the same map or slice as before.
	State(ctx context.Context, keys []string) (map[string]any, error)
}

// Dumper reads one object of the game. Either argument may be empty, but not both.
type Dumper interface {
	Dump(ctx context.Context, target, component string) (any, error)
}

// Capturer takes a PNG of the player's view.
type Capturer interface {
	Capture(ctx context.Context) ([]byte, error)
}

// Spectator takes a PNG or JPEG for the live view, even while a step is running.
type Spectator interface {
	Frame(ctx context.Context) ([]byte, error)
}

// Shot places a free camera around a target. Angles are degrees; a zero
// distance leaves it to the engine.
type Shot struct {
	Target   string  `json:"target"`
	Yaw      float64 `json:"yaw"`
	Pitch    float64 `json:"pitch"`
	Distance float64 `json:"distance,omitempty"`
}

// Orbiter takes a PNG from a free camera, without moving the player.
type Orbiter interface {
	Orbit(ctx context.Context, shot Shot) ([]byte, error)
}

// TargetLister names the places worth walking to.
type TargetLister interface {
	Targets(ctx context.Context) ([]string, error)
}

// Log levels, from least to most severe.
const (
	LevelDebug   = "debug"
	LevelInfo    = "info"
	LevelWarning = "warning"
	LevelError   = "error"
)

// LogEntry is one line of the game's log.
type LogEntry struct {
	// Seq rises from 1 within a session.
	Seq     int    `json:"seq"`
	Level   string `json:"level"`
	Message string `json:"message"`
}

// LogReader reads the game's log. The runner calls it after every action.
type LogReader interface {
	// Logs returns the entries that it still holds whose Seq is above since.
	Logs(ctx context.Context, since int) ([]LogEntry, error)
}

// GameEvent is something that the game announced.
type GameEvent struct {
	Channel string `json:"channel"`
	Seq     int    `json:"seq"`
	Payload any    `json:"payload"`
}

// EventReader returns the events that it still holds, oldest first. Conditions
// read them as `events`.
type EventReader interface {
	Events(ctx context.Context) ([]GameEvent, error)
}

// Watcher wakes a waiting condition early. Without it, conditions only poll.
type Watcher interface {
	// Changed returns a channel that becomes ready when the game may have changed.
	Changed() <-chan struct{}
}

// Place is one location that a story declares.
type Place struct {
	Name string
	// Links are the places that its source leads to.
	Links []string
	// Unshown says why it is never shown by itself (start-up, widget, include).
	// Such a place does not count towards coverage.
	Unshown string
	// Words are the texts that its source compares things with, which may be worth typing.
	Words []string
}

// Atlas lists a game's places.
type Atlas struct {
	Start  string
	Places []Place
}

// Mapper is a Config that can list the game's places without playing it.
type Mapper interface {
	Atlas() (Atlas, error)
}

// TrailReader knows the places passed through within an action, such as a redirect.
type TrailReader interface {
	// Trail returns the places entered since the last call, in order.
	Trail() []string
}
