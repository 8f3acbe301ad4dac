package unreal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/editor"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const (
	// declinedAfter is how long an editor that answers may take to change mode.
	declinedAfter = 20 * time.Second
	mostTests     = 200

	actionPause, actionResume = "control_editor.pause", "control_editor.resume"
)

// noteMode takes what the editor has just said about whether it is playing.
func (s *Session) noteMode(playing bool) {
	if s.playing && !playing {
		s.journal.Fail("the game stopped playing, though no step asked it to", "")
	}
	s.playing, s.paused, s.modeRead = playing, s.paused && playing, time.Now()
}

// isPlaying asks the editor. Direct can tell only by refusing to pause or resume, so it is asked for the state that steps left it in.
func (s *Session) isPlaying(ctx context.Context) (bool, error) {
	if s.client.Gateway {
		world, err := s.report(ctx, nil)
		return world.IsPIE, err
	}
	action := actionResume
	if s.paused {
		action = actionPause
	}
	_, err := s.client.Read(ctx, action, nil)
	if err != nil && !engines.HasCode(err, engines.CodeNotPlaying) {
		return false, err
	}
	s.noteMode(err == nil)
	return s.playing, nil
}

func (s *Session) mustBePlaying(ctx context.Context) error {
	playing, err := s.isPlaying(ctx)
	if err == nil && !playing {
		return errNotPlaying()
	}
	return err
}

func errNotPlaying() error {
	return engines.Errorf(engines.CodeNotPlaying, "the editor is not playing").WithHint(endpoint.PlayHint)
}

// SetPlaying implements engines.PlayController.
func (s *Session) SetPlaying(ctx context.Context, playing bool) error {
	if now, err := s.isPlaying(ctx); now == playing || err != nil {
		return err
	}
	clear(s.classOf) // Blueprints may have been edited
	clear(s.declared)
	action := "control_editor.stop"
	if playing {
		action = "control_editor.play"
	}
	s.playing = false
	if _, err := s.act(ctx, action, nil); err != nil {
		return err
	}
	for pause, waited := retryPause/4, time.Duration(0); waited < declinedAfter; pause, waited = min(2*pause, time.Second), waited+pause {
		s.playing = false
		if now, err := s.isPlaying(ctx); now == playing || err != nil {
			return err
		}
		if err := engines.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return engines.Errorf(engines.CodeRejected, "the editor took %s, but did not change mode", action).WithHint("Look for a Blueprint that does not compile, or an open dialog.")
}

// OpenScene implements engines.SceneOpener. An editor that was playing plays the new level.
func (s *Session) OpenScene(ctx context.Context, path string) error {
	open := func() error {
		_, err := s.act(ctx, "control_editor.open_level", endpoint.Args{"levelPath": path})
		return err
	}
	switch playing, err := s.isPlaying(ctx); {
	case err != nil:
		return err
	case playing:
		return editor.Replay(ctx, s, open)
	}
	return open()
}

// Restart implements engines.Restarter.
func (s *Session) Restart(ctx context.Context, seed *int64) error {
	if seed != nil {
		return engines.Errorf(engines.CodeUnsupported, "the plugin cannot seed an Unreal game")
	}
	return editor.Replay(ctx, s, nil)
}

type testRun struct {
	Matched int
	Tests   []struct {
		Name            string
		Passed          bool
		DurationSeconds float64
		Errors          []any
	}
}

// RunTests implements engines.TestRunner. It leaves the editor stopped.
func (s *Session) RunTests(ctx context.Context, selection engines.TestSelection) (results []engines.TestResult, err error) {
	if selection.Mode != "" {
		return nil, engines.Errorf(engines.CodeBadArguments, "Unreal's automation tests have no mode").WithHint("Pick them with filter.")
	}
	if err := s.SetPlaying(ctx, false); err != nil {
		return nil, err
	}
	if err := s.readLog(ctx); err != nil {
		return nil, err
	}
	run, err := endpoint.Decode[testRun](s.act(ctx, actionTests, endpoint.Args{"filter": selection.Filter, "maxTests": mostTests}))
	if err != nil && !errors.Is(err, endpoint.Refusal("NOT_FOUND")) {
		return nil, err
	}
	for _, test := range run.Tests {
		results = append(results, engines.TestResult{
			Name: test.Name, Failed: !test.Passed, Message: strings.TrimSpace(fmt.Sprintln(test.Errors...)), Duration: time.Duration(test.DurationSeconds * float64(time.Second)),
		})
	}
	// Tests provoke errors on purpose, and the automation framework fails those that do not expect theirs.
	err = s.journal.Excusing("logged by a test: ", func() error { return s.readLog(ctx) })
	if err == nil && run.Matched > len(results) {
		err = engines.Errorf(engines.CodeLimit, "%d tests match, and the plugin ran only %d", run.Matched, len(results)).WithHint("Split them between steps, with filter.")
	}
	return results, err
}
