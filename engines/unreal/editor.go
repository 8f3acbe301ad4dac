package unreal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const (
	// declinedAfter is how long an editor that answers may take to change mode.
	declinedAfter = 20 * time.Second
	mostTests     = 200
)

// SetPlaying implements engines.PlayController.
func (s *Session) SetPlaying(ctx context.Context, playing bool) error {
	_, err := s.setPlaying(ctx, playing)
	return err
}

func (s *Session) setPlaying(ctx context.Context, playing bool) (changed bool, err error) {
	action, already := "control_editor.stop", "alreadyStopped"
	if playing {
		action, already = "control_editor.play", "alreadyPlaying"
	}
	// Direct only queues the change, and has no way to ask about it but to ask for it again.
	done := func() (bool, error) {
		if !s.client.Gateway {
			reply, err := s.act(ctx, action, nil)
			return reply.Data[already] == true, err
		}
		world, err := s.report(ctx, nil)
		return world.IsPIE == playing, err
	}
	if settled, err := done(); settled || err != nil {
		s.playing = playing && settled
		return false, err
	}
	clear(s.classOf) // Blueprints may have been edited
	clear(s.declared)
	if s.playing = false; s.client.Gateway {
		if _, err := s.act(ctx, action, nil); err != nil {
			return false, err
		}
	}
	for pause, waited := retryPause/4, time.Duration(0); waited < declinedAfter; pause, waited = min(2*pause, time.Second), waited+pause {
		settled, err := done()
		if s.playing = playing && settled; settled || err != nil {
			return true, err
		}
		if err := endpoint.Sleep(ctx, pause); err != nil {
			return true, err
		}
	}
	return true, engines.Errorf(engines.CodeRejected, "the editor took %s, but did not change mode", action).WithHint("Look for a Blueprint that does not compile, or an open dialog.")
}

// OpenScene implements engines.SceneOpener. An editor that was playing plays the new level.
func (s *Session) OpenScene(ctx context.Context, path string) error {
	wasPlaying, err := s.setPlaying(ctx, false)
	if err == nil {
		_, err = s.act(ctx, "control_editor.open_level", endpoint.Args{"levelPath": path})
	}
	if err != nil || !wasPlaying {
		return err
	}
	return s.SetPlaying(ctx, true)
}

// Restart implements engines.Restarter.
func (s *Session) Restart(ctx context.Context, seed *int64) error {
	if seed != nil {
		return engines.Errorf(engines.CodeUnsupported, "the plugin cannot seed an Unreal game")
	}
	if err := s.SetPlaying(ctx, false); err != nil {
		return err
	}
	return s.SetPlaying(ctx, true)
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
