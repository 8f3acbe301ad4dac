package unreal

import (
	"bytes"
	"cmp"
	"context"
	"image/jpeg"
	"image/png"
	"math"
	"net/http"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/unreal/endpoint"
)

const (
	codeShaders engines.Code = "shaders-compiling"
	// An orbit's default distance is so many times the target's radius, and at least so many centimetres.
	orbitRadii, nearestOrbit = 2.5, 150
	mostPixels               = 64 << 20
)

// Capture implements engines.Capturer.
func (s *Session) Capture(ctx context.Context) ([]byte, error) {
	if !s.client.Gateway {
		return s.directCapture(ctx)
	}
	// Outside play, the plugin would photograph the editor instead.
	if err := s.mustBePlaying(ctx); err != nil {
		return nil, err
	}
	mode := "game_viewport"
	if s.config.CaptureWindow {
		mode = "full_editor_window"
	}
	reply, err := s.screenshot(ctx, endpoint.Args{"mode": mode})
	return reply.Image, err
}

func (s *Session) screenshot(ctx context.Context, args endpoint.Args) (endpoint.Reply, error) {
	reply, err := s.client.Read(ctx, actionScreenshot, s.withExtras(actionScreenshot, args, endpoint.Args{"returnBase64": true, "keepFile": false, "waitForShaders": true}))
	if err == nil && len(reply.Image) == 0 {
		err = engines.Errorf(engines.CodeProtocol, "the reply to %s has no image", actionScreenshot)
	}
	if jobs, _ := reply.Data["shadersCompiling"].(int); jobs > 0 {
		s.journal.Note(codeShaders, "shaders were still compiling, so the picture may show placeholder materials")
	}
	return reply, err
}

// directCapture converts what the engine's thumbnail encoder made, which may be a JPEG.
func (s *Session) directCapture(ctx context.Context) ([]byte, error) {
	shot, err := endpoint.Decode[struct{ ImageBase64 []byte }](s.client.Read(ctx, "system_control.screenshot", endpoint.Args{"filename": "brewrun", "returnBase64": true}))
	if err != nil || http.DetectContentType(shot.ImageBase64) != "image/jpeg" {
		return shot.ImageBase64, err
	}
	if size, _ := jpeg.DecodeConfig(bytes.NewReader(shot.ImageBase64)); size.Width*size.Height > mostPixels {
		return nil, engines.Errorf(engines.CodeLimit, "the screenshot is %d by %d pixels, which is too large", size.Width, size.Height)
	}
	frame, err := jpeg.Decode(bytes.NewReader(shot.ImageBase64))
	if err != nil {
		return nil, engines.Errorf(engines.CodeProtocol, "the screenshot is damaged: %w", err)
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, frame)
	return encoded.Bytes(), err
}

// Orbit implements engines.Orbiter. Only an ejected player has a free camera.
func (s *Session) Orbit(ctx context.Context, shot engines.Shot) (_ []byte, err error) {
	camera, err := s.orbitPoint(ctx, shot)
	if err != nil {
		return nil, err
	}
	ejected, err := s.act(ctx, "control_editor.eject", nil)
	if ejected.Data["alreadyEjected"] != true {
		defer func() { err = cmp.Or(err, s.undo(ctx, "control_editor.possess", nil)) }()
	}
	if err != nil {
		return nil, err
	}
	// The camera is placed in the same call, since a separate one can race the frame.
	reply, err := s.screenshot(ctx, endpoint.Args{
		"mode": "editor_viewport", "location": camera,
		"rotation": endpoint.Args{"pitch": -shot.Pitch, "yaw": math.Remainder(shot.Yaw+180, 360), "roll": 0},
	})
	taken, err := endpoint.Decode[struct{ CameraLocation *engines.Vector }](reply, err)
	if at := taken.CameraLocation; err == nil && (at == nil || length(at.X-camera.X, at.Y-camera.Y, at.Z-camera.Z) > 1) {
		err = engines.Errorf(engines.CodeRejected, "the camera did not go to %s", camera).WithHint("The viewport may be locked to an actor, or orthographic.")
	}
	return reply.Image, err
}

func (s *Session) orbitPoint(ctx context.Context, shot engines.Shot) (engines.Vector, error) {
	target, err := s.actor(ctx, shot.Target, endpoint.Args{})
	if err != nil {
		return engines.Vector{}, err
	}
	bounds, err := endpoint.Decode[struct{ Origin, Extent endpoint.Point }](s.client.Read(ctx, "control_actor.get_actor_bounds", endpoint.Args{"actorName": target.Path}))
	centre, radius := engines.Vector(bounds.Origin), length(bounds.Extent.X, bounds.Extent.Y, bounds.Extent.Z)
	if radius == 0 && target.position() != nil {
		centre = *target.position() // an actor with nothing to draw has no bounds
	}
	distance := cmp.Or(shot.Distance, max(nearestOrbit, orbitRadii*radius))
	sinYaw, cosYaw := math.Sincos(shot.Yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(shot.Pitch * math.Pi / 180)
	return engines.Vector{X: centre.X + distance*cosPitch*cosYaw, Y: centre.Y + distance*cosPitch*sinYaw, Z: centre.Z + distance*sinPitch}, err
}

func length(x, y, z float64) float64 { return math.Hypot(x, math.Hypot(y, z)) }
