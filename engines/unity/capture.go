package unity

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unity/bridge"
)

// stockOrbitDistance stands in for the fit to the target's size that brewrun's package makes.
const stockOrbitDistance = 4

// Capture implements engines.Capturer.
func (s *Session) Capture(ctx context.Context) ([]byte, error) {
	if !s.stock() {
		return s.inlineImage(ctx, "editor.captureGameView", bridge.Args{})
	}
	return s.drawn(ctx, func() ([]byte, error) { return s.savedImage(ctx, "editor.captureGameView", "path", bridge.Args{}) })
}

// Orbit implements engines.Orbiter. The step compares the yaws with each other.
func (s *Session) Orbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	if !s.stock() {
		return s.inlineImage(ctx, "play.orbitView", orbitArgs(shot))
	}
	if err := s.unambiguous(ctx, shot.Target); err != nil {
		return nil, err
	}
	shot.Distance = cmp.Or(shot.Distance, stockOrbitDistance)
	return s.drawn(ctx, func() ([]byte, error) { return s.savedOrbit(ctx, shot) })
}

func orbitArgs(shot engines.Shot) bridge.Args {
	args := bridge.Args{"target": shot.Target, "yaw": shot.Yaw, "pitch": shot.Pitch}
	if shot.Distance > 0 {
		args["distance"] = shot.Distance
	}
	return args
}

// drawn takes a picture that Gamebrew is known to have drawn. Where it cannot draw, it returns whatever
// its texture last held, so the first picture must differ from a trial shot taken just before it.
func (s *Session) drawn(ctx context.Context, take func() ([]byte, error)) ([]byte, error) {
	if s.draws {
		return take()
	}
	listed, err := s.listScene(ctx, 0)
	if err != nil {
		return nil, err
	}
	root := slices.IndexFunc(listed.Roots, func(root sceneObject) bool {
		return strings.TrimSpace(root.Name) != "" && !strings.Contains(root.Name, "/")
	})
	if root < 0 {
		return nil, engines.Errorf(engines.CodeStaleFrame, "the active scene has no object for a trial shot, so Gamebrew's frame may be an old one")
	}
	for _, trial := range []engines.Shot{{Pitch: 80, Yaw: 33, Distance: 50}, {Pitch: -10, Yaw: 211, Distance: 7}} {
		trial.Target = listed.Roots[root].Name
		other, err := s.savedOrbit(ctx, trial)
		if err != nil {
			return nil, err
		}
		png, err := take()
		if s.draws = err == nil && !bytes.Equal(png, other); s.draws || err != nil {
			return png, err
		}
	}
	return nil, engines.Errorf(engines.CodeStaleFrame, "Gamebrew gives the same image from every viewpoint").
		WithHint("It draws nothing on the built-in render pipeline, and a still screen that hides the whole scene looks like that too. brewrun's Unity package captures both.")
}

func (s *Session) savedOrbit(ctx context.Context, shot engines.Shot) ([]byte, error) {
	return s.savedImage(ctx, "play.orbitView", "savePath", orbitArgs(shot))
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
	defer os.Remove(path)
	if info, err := os.Stat(path); err == nil && info.Size() > bridge.MaxReply {
		return nil, engines.Errorf(engines.CodeLimit, "the image that %s wrote is over %d MiB", verb, bridge.MaxReply>>20)
	}
	png, err := os.ReadFile(path)
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "%s says that it wrote %s, but: %w", verb, saved.FullPath, err).
			WithHint("Check that project is the folder that this Editor has open.")
	}
	return png, nil
}
