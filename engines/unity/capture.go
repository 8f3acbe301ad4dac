package unity

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"math"
	"os"
	"path/filepath"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// stockOrbitDistance stands in for the fit to the target's size that brewrun's package makes.
const stockOrbitDistance = 4

// pose is the player's, as far as steps have shown it. A zero part is unknown.
type pose struct{ position, forward engines.Vector }

func (p pose) differs(other pose) bool {
	apart := func(a, b engines.Vector) bool {
		return a != engines.Vector{} && b != engines.Vector{} && math.Hypot(a.X-b.X, math.Hypot(a.Y-b.Y, a.Z-b.Z)) > 0.2
	}
	return apart(p.position, other.position) || apart(p.forward, other.forward)
}

// frames catches Gamebrew returning what its texture last held, without drawing.
type frames struct {
	now, atLast pose
	last        [sha256.Size]byte
	lastOrbited bool
}

func (f *frames) check(png []byte, orbited bool) error {
	digest := sha256.Sum256(png)
	stale := digest == f.last && !orbited && (f.lastOrbited || f.now.differs(f.atLast))
	if stale {
		return engines.Errorf(engines.CodeStaleFrame, "the frame is the same as the last one, though the viewpoint has changed").
			WithHint("Gamebrew does not draw a new frame on the built-in render pipeline. brewrun's Unity package does.")
	}
	f.last, f.atLast, f.lastOrbited = digest, f.now, orbited
	return nil
}

// Capture implements engines.Capturer.
func (s *Session) Capture(ctx context.Context) ([]byte, error) {
	if !s.stock() {
		return s.inlineImage(ctx, "editor.captureGameView", bridge.Args{})
	}
	if view, err := s.Observe(ctx); err == nil && view.Position != nil {
		s.frames.now.position = *view.Position
	}
	png, err := s.savedImage(ctx, "editor.captureGameView", "path", bridge.Args{})
	if err != nil {
		return nil, err
	}
	return png, s.frames.check(png, false)
}

// Orbit implements engines.Orbiter. The step compares the yaws with each other.
func (s *Session) Orbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	args := bridge.Args{"target": shot.Target, "yaw": shot.Yaw, "pitch": shot.Pitch}
	if shot.Distance > 0 {
		args["distance"] = shot.Distance
	} else if s.stock() {
		args["distance"] = stockOrbitDistance
	}
	if !s.stock() {
		return s.inlineImage(ctx, "play.orbitView", args)
	}
	png, err := s.savedImage(ctx, "play.orbitView", "savePath", args)
	if err != nil {
		return nil, err
	}
	return png, s.frames.check(png, true)
}

func (s *Session) inlineImage(ctx context.Context, verb string, args bridge.Args) ([]byte, error) {
	var image struct {
		PNG []byte `json:"png"`
	}
	args["inline"] = true
	err := s.Client.Read(ctx, verb, args, &image)
	return image.PNG, err
}

// savedImage has Gamebrew write a file of a new name, so that an old image can never pass for it.
func (s *Session) savedImage(ctx context.Context, verb, pathArg string, args bridge.Args) ([]byte, error) {
	name := "brewrun-" + rand.Text() + ".png"
	args[pathArg] = "Logs/" + name
	var saved struct {
		FullPath string `json:"fullPath"`
	}
	if err := s.Client.Read(ctx, verb, args, &saved); err != nil {
		return nil, err
	}
	path := saved.FullPath
	if s.config.Project != "" {
		path = filepath.Join(string(s.config.Project), "Logs", name)
	}
	if filepath.Base(path) != name {
		return nil, engines.Errorf(engines.CodeStaleFrame, "%s named %s, not the new file that it was asked for", verb, path)
	}
	png, err := os.ReadFile(path)
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "%s says that it wrote %s, but: %w", verb, saved.FullPath, err).
			WithHint("Check that project is the folder that this Editor has open.")
	}
	return png, os.Remove(path)
}
