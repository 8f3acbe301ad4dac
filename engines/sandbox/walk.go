package sandbox

import (
	"errors"
	"math"

	"github.com/brewrun/brewrun/engines"
	"github.com/brewrun/brewrun/engines/sandbox/render"
)

const (
	metresPerTick = 3.0 / ticksPerSecond
	eyeHeight     = 1.6
)

func (g *game) obstacles() obstacles {
	return obstacles{doorOpen: g.DoorOpen, rubble: g.options.Bug == bugBlockedPath}
}

func (g *game) routes() *routes {
	now := g.obstacles()
	if g.grids[now] == nil {
		g.grids[now] = now.grid()
	}
	return g.grids[now].routesFrom(g.At)
}

func (g *game) navTo(to engines.Destination) (engines.Arrival, error) {
	if (to.Target == "") == (to.Position == nil) {
		return engines.Arrival{}, errors.New("give a target or a position")
	}
	var goal, sight render.Vec
	if to.Position != nil {
		goal = render.V(to.Position.X, 0, to.Position.Z)
		sight = render.V(2*goal.X-g.At.X, eyeHeight, 2*goal.Z-g.At.Z)
	} else {
		target, err := find(to.Target)
		if err != nil {
			return engines.Arrival{}, err
		}
		goal, sight = target.stand(), target.focus()
		if to.Standoff != nil {
			goal = target.ahead(target.radius + playerRadius + cellSize)
		}
	}
	standoff := 0.75 * cellSize // the farthest that a point can be from the grid
	if to.Standoff != nil {
		standoff = max(standoff, *to.Standoff)
	}
	end, walked, arrived := g.routes().approach(goal, standoff)
	g.Ticks += int(walked / metresPerTick)
	g.stepTo(end)
	g.face(sight)
	arrival := engines.Arrival{Arrived: arrived, Position: engines.Vector(end)}
	if !arrived {
		arrival.Reason = "no path leads there"
	}
	return arrival, nil
}

func (g *game) stepTo(at render.Vec) {
	if room := roomAt(at); room != roomAt(g.At) {
		g.log(engines.LevelInfo, "entered the %s", room)
		g.bridge.Emit(channelRoom, map[string]string{"room": room})
	}
	g.At, g.Talking = at, false
	if !g.Ended {
		g.Said = ""
	}
}

func (w *world) eye() render.Vec { return w.At.Add(render.V(0, eyeHeight, 0)) }

func (w *world) face(point render.Vec) {
	yaw, pitch := render.Angles(point.Sub(w.eye()))
	w.Yaw, w.Pitch = math.Mod(math.Round(yaw)+360, 360), math.Round(pitch)
}

type targetList struct {
	Targets []string `json:"targets"`
}

// reachable lists the targets that a path leads to now.
func (g *game) reachable(struct{}) (targetList, error) {
	list, found := targetList{Targets: []string{}}, g.routes()
	for _, target := range targets() {
		if _, _, arrived := found.approach(target.stand(), 0); arrived && !g.Ended {
			list.Targets = append(list.Targets, target.path)
		}
	}
	return list, nil
}

// walk goes straight, at an angle to where the player faces, until time is up or something is in the way.
func (g *game) walk(angle float64, ticks int) {
	at, stride := g.At, render.Heading(g.Yaw+angle, 0).Scale(metresPerTick)
	for tick := 0; tick < ticks && g.obstacles().allow(at.Add(stride)); tick++ {
		at = at.Add(stride)
	}
	g.Ticks += ticks
	g.stepTo(render.V(math.Round(at.X*1000)/1000, 0, math.Round(at.Z*1000)/1000))
}
