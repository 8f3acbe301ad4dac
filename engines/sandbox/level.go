package sandbox

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/gabp/wire"
	"github.com/brewrun/brewrun/engines/sandbox/render"
)

// floorPlan has a letter for each square metre. A small letter is a doorway of that room.
var floorPlan = [...]string{
	"###############",
	"#SSSSSS#VVVVVV#",
	"#SSSSSS#VVVVVV#",
	"#SSSSSS#VVVVVV#",
	"#SSSSSS#VVVVVV#",
	"#SSSSSS#VVVVVV#",
	"#SSSSSS#VVVVVV#",
	"###bb#####ww###",
	"#BBBBBB#WWWWWW#",
	"#BBBBBB#WWWWWW#",
	"#BBBBBBbWWWWWW#",
	"#BBBBBBbWWWWWW#",
	"#BBBBBB#WWWWWW#",
	"#BBBBBB#WWWWWW#",
	"###############",
}

const (
	levelSize = len(floorPlan)
	rock      = '#'
)

var rooms = map[rune]struct{ name, text string }{
	'B': {"Brewhouse", "A copper kettle mutters over the fire. Doorways lead north and east."},
	'S': {"Storeroom", "Casks line the walls. An iron-bound chest stands on a rug."},
	'W': {"Well Room", "Pale light falls on a well. The vault door is in the north wall."},
	'V': {"Vault", "The air is cold and sweet. A pedestal stands between the pillars."},
}

func tileAt(x, z float64) rune {
	if x < 0 || z < 0 || x >= float64(levelSize) || z >= float64(levelSize) {
		return rock
	}
	return rune(floorPlan[int(z)][int(x)])
}

func roomAt(at render.Vec) string   { return rooms[unicode.ToUpper(tileAt(at.X, at.Z))].name }
func describe(at render.Vec) string { return rooms[unicode.ToUpper(tileAt(at.X, at.Z))].text }

// The things that a player can use.
const (
	brewer = "People/Brewer"
	chest  = "Props/Chest"
	cask   = "Props/Cask"
	well   = "Props/Well"
	door   = "Doors/Vault"
	yeast  = "Props/Yeast"
)

// prop is something in the level. One with a path can be targeted.
type prop struct {
	path string
	x, z float64
	// yaw is where its front faces, radius the floor that it takes, and eye the height to look at.
	yaw, radius, eye float64
	model            func(render.Object, scenery)
}

var props = []prop{
	{path: brewer, x: 5.75, z: 9, yaw: 205, radius: 0.35, eye: 1.15, model: drawBrewer},
	{path: chest, x: 4, z: 3.25, yaw: 180, radius: 0.55, eye: 0.5, model: drawChest},
	{path: cask, x: 1.75, z: 5.75, yaw: 90, radius: 0.6, eye: 0.75, model: drawCask},
	{path: well, x: 12.25, z: 12.25, yaw: 270, radius: 0.85, eye: 1, model: drawWell},
	{path: door, x: 11, z: 7.5, yaw: 180, eye: 1.3, model: drawDoor},
	{path: yeast, x: 11, z: 3.25, yaw: 180, radius: 0.45, eye: 1.1, model: drawPedestal},

	{x: 1.9, z: 9, yaw: 140, radius: 0.8, model: drawKettle},
	{x: 6.1, z: 13, yaw: 0, radius: 0.8, model: drawTable},
	{x: 1.5, z: 11, yaw: 90, radius: 0.4, model: drawBarrel},
	{x: 6.5, z: 8.5, yaw: 90, radius: 0.4, model: drawBarrel},
	{x: 4, z: 11, yaw: 0, model: drawRug},
	{x: 4, z: 3.6, yaw: 0, model: drawRug},
	{x: 1.75, z: 4.4, yaw: 90, radius: 0.6, model: drawCask},
	{x: 1.55, z: 1.55, yaw: 0, radius: 0.4, model: drawBarrel},
	{x: 2.4, z: 1.5, yaw: 0, radius: 0.4, model: drawBarrel},
	{x: 1.5, z: 2.4, yaw: 0, radius: 0.4, model: drawBarrel},
	{x: 6, z: 1.6, yaw: 180, radius: 0.8, model: drawCrates},
	{x: 6.75, z: 4.3, yaw: 270, radius: 0.3, model: drawShelves},
	{x: 4, z: 1.25, yaw: 180, radius: 0.3, model: drawShelves},
	{x: 13, z: 8.6, yaw: 180, radius: 0.8, model: drawCrates},
	{x: 13.5, z: 10.4, yaw: 0, radius: 0.4, model: drawBarrel},
	{x: 8.6, z: 13.4, yaw: 0, radius: 0.4, model: drawBarrel},
	{x: 9.3, z: 2.4, radius: 0.35, model: drawPillar},
	{x: 12.7, z: 2.4, radius: 0.35, model: drawPillar},
	{x: 11, z: 1.25, yaw: 180, radius: 0.3, model: drawShelves},

	{x: 2.6, z: 8, yaw: 180, model: drawTorch},
	{x: 7, z: 9.5, yaw: 270, model: drawTorch},
	{x: 4, z: 14, yaw: 0, model: drawTorch},
	{x: 7, z: 2.9, yaw: 270, model: drawTorch},
	{x: 5.6, z: 7, yaw: 0, model: drawTorch},
	{x: 1, z: 5.1, yaw: 90, model: drawTorch},
	{x: 9.5, z: 8, yaw: 180, model: drawTorch},
	{x: 8, z: 4.5, yaw: 90, model: drawTorch},
}

// rubble is where the blocked-path bug drops its crates.
var rubble = prop{x: 4, z: 7.6, yaw: 180, radius: 0.9, model: drawCrates}

func (p prop) at() render.Vec    { return render.V(p.x, 0, p.z) }
func (p prop) focus() render.Vec { return render.V(p.x, p.eye, p.z) }

// ahead is a point on the floor in front of the prop.
func (p prop) ahead(distance float64) render.Vec {
	return p.at().Add(render.Heading(p.yaw, 0).Scale(distance))
}

// stand is where a player goes to use it. One place for each keeps the game's states few.
func (p prop) stand() render.Vec {
	spot := p.ahead(1.5 + 0.7*p.eye)
	return render.V(math.Round(spot.X/cellSize)*cellSize, 0, math.Round(spot.Z/cellSize)*cellSize)
}

// targets are the props that have a path.
func targets() []prop {
	return props[:slices.IndexFunc(props, func(p prop) bool { return p.path == "" })]
}

func find(path string) (prop, error) {
	var paths []string
	for _, p := range targets() {
		if p.path == path {
			return p, nil
		}
		paths = append(paths, p.path)
	}
	return prop{}, noSuch("target", path, paths)
}

func noSuch(kind, name string, known []string) error {
	advice := cmp.Or(engines.DidYouMean(name, known), "There are "+strings.Join(known, ", ")+".")
	return wire.Errorf(wire.CodeNoSuchTarget, "there is no %s %q. %s", kind, name, advice)
}
