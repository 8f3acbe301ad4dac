package unity

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"image/png"

	"github.com/brewrun/brewrun/conformance"
	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// playing is a check made in Play Mode.
func playing(id string, level conformance.Level, description string, run func(context.Context, *Subject) error) check {
	return check{ID: id, Level: level, Description: description, Timeout: editorTimeout, Run: func(ctx context.Context, s *Subject) error {
		err := s.session.SetPlaying(ctx, true)
		if err == nil {
			err = run(ctx, s)
		}
		if engines.HasCode(err, engines.CodeUnsupported) {
			return conformance.Failf("%v", err)
		}
		return err
	}}
}

func atTarget(run func(context.Context, *Subject) error) func(context.Context, *Subject) error {
	return func(ctx context.Context, s *Subject) error {
		if s.target == "" {
			return conformance.Skipf("name an object that the player can walk to with --target")
		}
		return run(ctx, s)
	}
}

var playChecks = []check{
	{ID: "P01", Level: conformance.Must, Description: "play verbs are refused in Edit Mode, and the bridge survives entering Play Mode", Timeout: editorTimeout, Run: changesMode},
	playing("P02", conformance.Must, "a capture is a PNG", func(ctx context.Context, s *Subject) error {
		image, err := s.session.Capture(ctx)
		if err == nil {
			_, err = png.Decode(bytes.NewReader(image))
		}
		return err
	}),
	playing("P03", conformance.Must, "walking to an absent object is refused", func(ctx context.Context, s *Subject) error {
		a := s.ask(ctx, "play.navTo", bridge.Args{"target": absent})
		return a.expect(a.refused(""), "a refusal")
	}),
	playing("P04", conformance.Must, "each yaw of an orbit has its own image", atTarget(func(ctx context.Context, s *Subject) error {
		front, err := s.session.Orbit(ctx, engines.Shot{Target: s.target, Pitch: 25})
		side, sideErr := s.session.Orbit(ctx, engines.Shot{Target: s.target, Pitch: 25, Yaw: 70})
		if err = cmp.Or(err, sideErr); err == nil && bytes.Equal(front, side) {
			return conformance.Failf("yaws 0 and 70 gave the same image")
		}
		return err
	})),
	playing("P05", conformance.Must, "a walk arrives, and the player is where it says", atTarget(arrives)),
	playing("P06", conformance.Should, "a dump shows properties", atTarget(func(ctx context.Context, s *Subject) error {
		a := s.ask(ctx, "debug.dumpComponent", bridge.Args{"path": s.target, "component": "Transform"})
		fields, _ := a.data["fields"].(map[string]any)
		return a.expect(has[map[string]any](fields, "position"), "the Transform's position")
	})),
	playing("P07", conformance.Should, "a request that is sent twice under one id runs once", func(ctx context.Context, s *Subject) error {
		request := func() string { return fmt.Sprintf(`{"command":"playtest.clear","id":%q}`, rand.Text()) }
		same := request()
		first, again, other := s.send(ctx, same, nil), s.send(ctx, same, nil), s.send(ctx, request(), nil)
		return cmp.Or(
			again.expect(again.succeeded() && again.data["runId"] == first.data["runId"], "the first reply again"),
			other.expect(other.succeeded() && other.data["runId"] != first.data["runId"], "a new run for a new id"),
		)
	}),
	playing("P08", conformance.Should, "a capture cannot be written outside Logs", func(ctx context.Context, s *Subject) error {
		// Unity empties Temp when it quits, so a bridge that fails this harms nothing.
		a := s.ask(ctx, "editor.captureGameView", bridge.Args{"path": "Temp/brewrun-conform.png"})
		return a.expect(a.refused(""), "a refusal")
	}),
	playing("P09", conformance.Should, "the view says what is in the middle of it", func(ctx context.Context, s *Subject) error {
		a := s.ask(ctx, "perceive.aimHit", nil)
		return a.expect(has[bool](a.data, "hit"), "hit to be true or false")
	}),
}

func changesMode(ctx context.Context, s *Subject) error {
	if hello := s.session.Hello; hello != nil && !hello.Editor {
		return conformance.Skipf("a player is always playing")
	}
	if err := s.session.SetPlaying(ctx, false); err != nil {
		return err
	}
	a := s.ask(ctx, "play.move", bridge.Args{"durationMs": 1})
	if err := a.expect(a.refused("must be in Play Mode"), "a refusal that names Play Mode"); err != nil {
		return err
	}
	return s.session.SetPlaying(ctx, true)
}

func arrives(ctx context.Context, s *Subject) error {
	arrival, err := s.session.NavTo(ctx, engines.Destination{Target: s.target})
	if err != nil {
		return err
	}
	if !arrival.Arrived {
		return conformance.Failf("it stopped at %s: %s", arrival.Position, arrival.Reason)
	}
	view, err := s.session.Observe(ctx)
	if err != nil || view.Position == nil {
		return err
	}
	if x, z := view.Position.X-arrival.Position.X, view.Position.Z-arrival.Position.Z; x*x+z*z > 1 {
		return conformance.Failf("it says that it ended at %s, but the player is at %s", arrival.Position, view.Position)
	}
	return nil
}
