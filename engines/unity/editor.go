package unity

import (
	"context"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// declinedAfter is how long an Editor may sit idle in Edit Mode before its silence counts as a refusal to play.
const declinedAfter = 10 * time.Second

type playMode struct {
	IsPlaying  bool `json:"isPlaying"`
	IsPaused   bool `json:"isPaused"`
	IsChanging bool `json:"isChanging"`
}

func (s *Session) playMode(ctx context.Context) (mode playMode, err error) {
	err = s.Client.Read(ctx, "editor.getPlayMode", nil, &mode)
	return mode, err
}

// compile picks up edited scripts, and fails if they do not compile: Unity would carry on with the old ones.
func (s *Session) compile(ctx context.Context) error {
	return s.Client.Read(ctx, "editor.waitForCompile", bridge.Args{"refresh": true}, nil)
}

// SetPlaying implements engines.PlayController.
func (s *Session) SetPlaying(ctx context.Context, playing bool) error {
	// A reload may lose what has been logged so far.
	if err := s.console.catchUp(ctx); err != nil {
		return err
	}
	mode, err := s.playMode(ctx)
	if err == nil && playing && !mode.IsPlaying {
		err = s.compile(ctx)
	}
	if err != nil {
		return err
	}
	if mode.IsPlaying != playing {
		s.console.running, s.console.mayReload = false, true
		// The reload that this starts often cuts its reply short. Reading the mode settles what happened.
		err := s.Client.Act(ctx, "editor.setPlayMode", bridge.Args{"playing": playing, "wait": false}, nil)
		if err != nil && !engines.HasCode(err, engines.CodeOutcomeUnknown) {
			return err
		}
	}
	return s.awaitMode(ctx, playing)
}

func (s *Session) awaitMode(ctx context.Context, playing bool) error {
	for idleSince := time.Now(); ; {
		breaks := s.Client.Breaks()
		mode, err := s.playMode(ctx)
		switch {
		case err != nil:
			return err
		case mode.IsChanging || breaks != s.Client.Breaks() && mode.IsPlaying != playing:
			idleSince = time.Now()
		case mode.IsPlaying && playing && mode.IsPaused:
			return engines.Errorf(engines.CodeNotPlaying, "the Editor is paused").WithHint("Release its Pause button, and the Console's Error Pause.")
		case mode.IsPlaying == playing:
			s.console.running = playing
			return nil
		case playing && time.Since(idleSince) > declinedAfter:
			return engines.Errorf(engines.CodeNotPlaying, "the Editor did not enter Play Mode, or left it at once").WithHint("Look for compile errors in its Console.")
		}
		if !bridge.Pause(ctx) {
			return ctx.Err()
		}
	}
}

// OpenScene implements engines.SceneOpener. An Editor that was playing plays the new scene.
func (s *Session) OpenScene(ctx context.Context, path string) error {
	open := func() error { return s.Client.Act(ctx, "scene.open", bridge.Args{"path": path}, nil) }
	mode, err := s.playMode(ctx)
	switch {
	case err != nil:
		return err
	case !s.inEditor() || !mode.IsPlaying:
		return open()
	}
	return editor.Replay(ctx, s, open)
}

// Restart implements engines.Restarter, by the game's reset seam or else by leaving and entering Play Mode.
func (s *Session) Restart(ctx context.Context, seed *int64) error {
	if !s.stock() {
		err := s.Client.Act(ctx, "play.restart", bridge.Args{"seed": seed}, nil)
		if !engines.HasCode(err, engines.CodeUnsupported) && !engines.HasCode(err, engines.CodeNotPlaying) {
			return err
		}
	}
	if seed != nil || !s.inEditor() {
		return engines.Errorf(engines.CodeUnsupported, "a restart with a seed, or of a player build, needs a playing game with an IGameReset")
	}
	return editor.Replay(ctx, s, nil)
}
