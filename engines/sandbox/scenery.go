package sandbox

import (
	"regexp"
	"unicode"

	"github.com/brewrun/brewrun/engines/sandbox/render"
)

// scenery is all that decides how the level looks.
type scenery struct {
	night, chestOpen, doorOpen, yeastThere bool
	bug                                    string
}

const (
	roomHeight    = 3.0
	doorwayHeight = 2.3
)

var (
	masonry    = render.Blocks(64, 32)
	flagstones = render.Blocks(128, 64)
	boards     = render.Planks(16)

	wall    = &render.Material{Colour: render.V(0.46, 0.42, 0.38), Texture: masonry}
	floor   = &render.Material{Colour: render.V(0.36, 0.34, 0.33), Texture: flagstones}
	ceiling = &render.Material{Colour: render.V(0.2, 0.15, 0.11), Texture: boards}
	stone   = &render.Material{Colour: render.V(0.5, 0.49, 0.47), Texture: masonry}
	oak     = &render.Material{Colour: render.V(0.4, 0.2, 0.08), Texture: boards}
	pine    = &render.Material{Colour: render.V(0.6, 0.42, 0.2), Texture: boards}
	timber  = &render.Material{Colour: render.V(0.16, 0.09, 0.05)}
	iron    = &render.Material{Colour: render.V(0.07, 0.075, 0.09)}
	copper  = &render.Material{Colour: render.V(0.8, 0.27, 0.1)}
	gold    = &render.Material{Colour: render.V(1.3, 0.85, 0.15)}
	coins   = &render.Material{Colour: render.V(1, 0.62, 0.1), Texture: render.Blocks(8, 8)}
	linen   = &render.Material{Colour: render.V(0.8, 0.76, 0.66)}
	skin    = &render.Material{Colour: render.V(0.8, 0.48, 0.33)}
	green   = &render.Material{Colour: render.V(0.05, 0.27, 0.15)}
	blue    = &render.Material{Colour: render.V(0.06, 0.17, 0.42)}
	red     = &render.Material{Colour: render.V(0.42, 0.04, 0.04), Texture: render.Checks(16, 0.75)}
	flame   = &render.Material{Colour: render.V(4, 1.7, 0.3), Glow: true}
	sky     = &render.Material{Colour: render.V(0.7, 1.3, 2.4), Glow: true}
	water   = &render.Material{Colour: render.V(0.03, 0.16, 0.3), Glow: true}
	missing = &render.Material{Colour: render.V(2, 0, 2), Texture: render.Checks(16, 0), Glow: true}
)

func (look scenery) props() []prop {
	if look.bug == bugBlockedPath {
		return append([]prop{rubble}, props...)
	}
	return props
}

func (look scenery) build() *render.Scene {
	scene := &render.Scene{Ambient: render.V(0.075, 0.095, 0.15)}
	if look.night {
		scene.Ambient = render.V(0.008, 0.022, 0.09)
	}
	for z, row := range floorPlan {
		for x, tile := range row {
			if tile != rock {
				buildTile(scene, render.V(float64(x)+0.5, 0, float64(z)+0.5))
			}
		}
	}
	buildRock(scene)
	for _, p := range look.props() {
		p.model(scene.Place(roomAt(p.ahead(0.1)), p.at(), p.yaw), look)
	}
	return scene
}

func headroom(at render.Vec) float64 {
	switch tile := tileAt(at.X, at.Z); {
	case tile == rock:
		return 0
	case unicode.IsLower(tile):
		return doorwayHeight
	}
	return roomHeight
}

func buildTile(scene *render.Scene, at render.Vec) {
	const h = 0.5
	room, top := roomAt(at), headroom(at)
	tile := scene.Place(room, at, 180)
	tile.Face(floor, render.V(-h, 0, h), render.V(h, 0, h), render.V(h, 0, -h), render.V(-h, 0, -h))
	tile.Face(ceiling, render.V(-h, top, -h), render.V(h, top, -h), render.V(h, top, h), render.V(-h, top, h))
	for yaw := 0.0; yaw < 360; yaw += 90 {
		bottom := headroom(at.Sub(render.Heading(yaw, 0)))
		if bottom >= top {
			continue
		}
		side := scene.Place(room, at, yaw).At(0, 0, -h)
		side.Face(wall, render.V(-h, bottom, 0), render.V(h, bottom, 0), render.V(h, top, 0), render.V(-h, top, 0))
		if bottom > 0 {
			scene.Place("", at, yaw).At(0, bottom-0.02, -h).Box(timber, 1.4, 0.24, 0.12)
		}
	}
	if top < roomHeight {
		tile.At(0, top, 0).Shadow(1, 1, 1)
	} else if int(at.Z)%2 == 0 {
		// Beams are not part of the room, so they stay out of a camera's way when it looks in from above.
		scene.Place("", at, 180).At(0, top-0.2, 0).Box(timber, 1, 0.2, 0.22)
	}
}

var rockRun = regexp.MustCompile(`##+`)

// buildRock gives every run of rock, along and across, one shadow.
func buildRock(scene *render.Scene) {
	for i, row := range floorPlan {
		column := make([]byte, levelSize)
		for z := range column {
			column[z] = floorPlan[z][i]
		}
		for _, run := range rockRun.FindAllStringIndex(row, -1) {
			scene.Place("", render.V(float64(run[0]+run[1])/2, -1, float64(i)+0.5), 0).Shadow(float64(run[1]-run[0]), roomHeight+2, 1)
		}
		for _, run := range rockRun.FindAllIndex(column, -1) {
			scene.Place("", render.V(float64(i)+0.5, -1, float64(run[0]+run[1])/2), 0).Shadow(1, roomHeight+2, float64(run[1]-run[0]))
		}
	}
	for _, y := range []float64{-1, roomHeight} {
		scene.Place("", render.V(0, y, 0), 0).Shadow(2*float64(levelSize), 1, 2*float64(levelSize))
	}
}
