package engines

import (
	"context"
	"time"
)

// PlayController enters and leaves an editor's play mode, and returns once it has read that it did.
type PlayController interface {
	SetPlaying(ctx context.Context, playing bool) error
}

// SceneOpener opens a level by the engine's own path for it.
type SceneOpener interface {
	OpenScene(ctx context.Context, path string) error
}

// TestResult is one of the game's own tests.
type TestResult struct {
	Name     string
	Failed   bool
	Skipped  bool
	Duration time.Duration
	Message  string
}

// TestSelection picks the game's own tests. Empty fields leave it to the engine.
type TestSelection struct {
	Filter string `json:"filter,omitempty" doc:"Run only tests whose name contains this."`
	Mode   string `json:"mode,omitempty" enum:"edit,play" doc:"Which kind of tests to run, where the engine has both."`
}

// TestRunner runs the game's own tests. Failed tests are results, not an error.
type TestRunner interface {
	RunTests(ctx context.Context, selection TestSelection) ([]TestResult, error)
}
