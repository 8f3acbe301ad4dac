package steps

import (
	"context"
	"image"
	"time"

	"github.com/brewrun/brewrun/engines"
)

// Env is what a step works with.
type Env struct {
	Game
	Memory *Memory
	// Values holds var, each, args and result for conditions.
	Values map[string]any
	// Seat is the one that Session is seen from, or empty.
	Seat string
	// Label is the call's label.
	Label string
	// Whole is set by a step whose result is abridged. The label names this instead, so that no check reads a summary.
	Whole any
	// Patience is how long an action waits for its subject to appear; zero looks once.
	Patience time.Duration
	Recorder Recorder
	// Baselines is nil outside a scenario.
	Baselines Baselines
	// Driver is the runner's handle on this game, for steps that drive other steps.
	Driver any
}

// Memory is what steps remember of one session.
type Memory struct {
	saves map[string]engines.Snapshot
	// lastSeen is by seat.
	lastSeen map[string]*engines.View
}

// Kinds of attachment, as reports know them.
const (
	AttachImage = "image"
	AttachShot  = "shot"
	AttachSheet = "sheet"
	AttachState = "state"
	AttachFile  = "file"
)

// Attachment is evidence that a step produced.
type Attachment struct {
	Kind string
	// Suffix ends the file's name, extension included, after the step's number and label.
	Suffix  string
	Caption string
	Data    []byte
	// Picture is Data decoded, for an image or a sheet.
	Picture image.Image
}

// Recorder puts what a step produced into the report.
type Recorder interface {
	// Attach stores evidence and returns its path within the output folder.
	Attach(attachment Attachment) (string, error)
	// Cases reports the game's own tests.
	Cases(results []engines.TestResult)
}

// Seen is the result of an action: what the player sees afterwards.
type Seen struct {
	View *engines.View `json:"view,omitempty" doc:"The view afterwards."`
}

// After finishes an action by observing the game, where it can be observed.
func (e *Env) After(ctx context.Context, actionErr error) (Seen, error) {
	if _, ok := Ability[engines.Observer](e.Game, "observe"); actionErr != nil || !ok {
		return Seen{}, actionErr
	}
	view, err := e.View(ctx)
	if err != nil {
		return Seen{}, err
	}
	e.sawLast(&view)
	return Seen{View: &view}, nil
}

func (e *Env) sawLast(view *engines.View) {
	if e.Memory.lastSeen == nil {
		e.Memory.lastSeen = map[string]*engines.View{}
	}
	e.Memory.lastSeen[e.Seat] = view
}

// SeenView lets the runner find the view in any result that embeds Seen.
func (s Seen) SeenView() *engines.View { return s.View }
