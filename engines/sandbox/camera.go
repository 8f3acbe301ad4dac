package sandbox

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sandbox/render"
)

// studio keeps the scene, with its baked light, until the level looks different.
type studio struct {
	look  scenery
	scene *render.Scene
}

func (g *game) draw(camera render.Camera) *image.RGBA {
	look := scenery{night: g.options.Night, chestOpen: g.ChestOpen, doorOpen: g.DoorOpen, yeastThere: !g.YeastTaken, bug: g.options.Bug}
	if g.studio.scene == nil || g.studio.look != look {
		g.studio = studio{look, look.build()}
	}
	return g.studio.scene.Draw(camera)
}

type picture struct {
	PNG string `json:"png" jsonschema:"A PNG in base64."`
}

func encode(frame *image.RGBA) (picture, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, frame)
	return picture{base64.StdEncoding.EncodeToString(file.Bytes())}, err
}

func (g *game) capture(struct{}) (picture, error) {
	frame := g.draw(render.Camera{At: g.eye(), Yaw: g.Yaw, Pitch: g.Pitch})
	drawHUD(frame, &g.world, g.view())
	return encode(frame)
}

// orbit starts from the target's front. A camera that leaves the room looks in through its walls.
func (g *game) orbit(shot engines.Shot) (picture, error) {
	target, err := find(shot.Target)
	if err != nil {
		return picture{}, err
	}
	if shot.Distance <= 0 {
		shot.Distance = 1.5 + 1.1*target.eye
	}
	camera := render.Camera{Yaw: target.yaw + 180 + shot.Yaw, Pitch: shot.Pitch}
	camera.At = target.focus().Sub(render.Heading(camera.Yaw, camera.Pitch).Scale(shot.Distance))
	if room := roomAt(target.at()); roomAt(camera.At) != room || camera.At.Y > headroom(camera.At)-0.25 {
		camera.Zone = room
	}
	return encode(g.draw(camera))
}
